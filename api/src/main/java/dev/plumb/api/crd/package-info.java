/**
 * Generates the CustomResourceDefinitions from the model records. Each class here whose name ends in Crd defines one
 * file of {@code manifests/crds}. After changing a record, rewrite the files with
 * {@code PLUMB_WRITE_CRDS=1 mvn -pl api test -Dtest=CrdFilesTest}. Touches no disk.
 */
@NullMarked
package dev.plumb.api.crd;

import org.jspecify.annotations.NullMarked;

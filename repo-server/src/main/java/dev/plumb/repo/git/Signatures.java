package dev.plumb.repo.git;

import dev.plumb.api.config.Installation;
import dev.plumb.api.project.ProjectRules;
import java.util.List;

/** Holds revisions to their project's {@code signatureKeys}. The OpenPGP code is loaded only once a project has some. */
public final class Signatures {
    public static final String KEYS_CONFIG_MAP = "argocd-gpg-keys-cm";

    private static final boolean ENABLED = !"false".equalsIgnoreCase(System.getenv("ARGOCD_GPG_ENABLED"));

    private Signatures() {}

    /** Whether the project demands signatures, which only a Git revision can carry. */
    public static boolean required(Installation installation, String project) {
        return !listedKeys(installation, project).isEmpty();
    }

    static String verdict(CommitTree tree, Installation installation, String project) {
        List<String> listed = listedKeys(installation, project);
        if (listed.isEmpty()) {
            return "";
        }
        Keyring.Check check = installation.derive(Keyring.class, Keyring::new).check(tree);
        String subject =
                "revision " + tree.revision() + (tree.named().equals(tree.commit()) ? "" : " is named by a tag that");
        if (!check.fault().isEmpty()) {
            return subject + " " + check.fault() + ", and project " + project + " requires a good signature";
        }
        return listed.stream().anyMatch(check.keyIds()::contains)
                ? ""
                : subject + " has a signature by key " + check.keyIds().get(0) + ", which is not allowed in project "
                        + project;
    }

    private static List<String> listedKeys(Installation installation, String project) {
        boolean demands = ENABLED
                && installation
                        .project(project)
                        .filter(found -> !found.spec().signatureKeys().isEmpty())
                        .isPresent();
        return demands ? ProjectRules.of(installation, project).signatureKeyIds() : List.of();
    }
}

# Generated from ApplicationCrd.java by: PLUMB_WRITE_CRDS=1 mvn -pl api test -Dtest=CrdFilesTest
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.argoproj.io
spec:
  group: argoproj.io
  scope: Namespaced
  names:
    kind: Application
    listKind: ApplicationList
    plural: applications
    singular: application
    shortNames:
    - app
    - apps
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Sync Status
      type: string
      jsonPath: .status.sync.status
    - name: Health Status
      type: string
      jsonPath: .status.health.status
    - name: Revision
      type: string
      jsonPath: .status.sync.revision
      priority: 10
    - name: Project
      type: string
      jsonPath: .spec.project
      priority: 10
    schema:
      openAPIV3Schema:
        description: Manifests in a repository, and the cluster to keep equal to them.
        type: object
        required:
        - spec
        properties:
          metadata:
            type: object
          spec:
            type: object
            required:
            - project
            - destination
            properties:
              project:
                type: string
              source:
                type: object
                required:
                - repoURL
                properties:
                  repoURL:
                    type: string
                  path:
                    type: string
                  targetRevision:
                    type: string
                  chart:
                    type: string
                  ref:
                    type: string
                  name:
                    type: string
                  directory:
                    type: object
                    properties:
                      recurse:
                        type: boolean
                      include:
                        type: string
                      exclude:
                        type: string
                      jsonnet:
                        type: object
                        properties:
                          extVars:
                            type: array
                            items:
                              type: object
                              required:
                              - name
                              - value
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                code:
                                  type: boolean
                          tlas:
                            type: array
                            items:
                              type: object
                              required:
                              - name
                              - value
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                code:
                                  type: boolean
                          libs:
                            type: array
                            items:
                              type: string
                  helm:
                    type: object
                    properties:
                      releaseName:
                        type: string
                      namespace:
                        type: string
                      valueFiles:
                        type: array
                        items:
                          type: string
                      ignoreMissingValueFiles:
                        type: boolean
                      values:
                        type: string
                      valuesObject:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      parameters:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            forceString:
                              type: boolean
                      fileParameters:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            path:
                              type: string
                      kubeVersion:
                        type: string
                      apiVersions:
                        type: array
                        items:
                          type: string
                      skipCrds:
                        type: boolean
                      skipTests:
                        type: boolean
                      skipSchemaValidation:
                        type: boolean
                      passCredentials:
                        type: boolean
                      version:
                        type: string
                  kustomize:
                    type: object
                    properties:
                      namePrefix:
                        type: string
                      nameSuffix:
                        type: string
                      images:
                        type: array
                        items:
                          type: string
                      replicas:
                        type: array
                        items:
                          type: object
                          required:
                          - name
                          - count
                          properties:
                            name:
                              type: string
                            count:
                              x-kubernetes-preserve-unknown-fields: true
                      commonLabels:
                        type: object
                        additionalProperties:
                          type: string
                      forceCommonLabels:
                        type: boolean
                      labelWithoutSelector:
                        type: boolean
                      labelIncludeTemplates:
                        type: boolean
                      commonAnnotations:
                        type: object
                        additionalProperties:
                          type: string
                      forceCommonAnnotations:
                        type: boolean
                      commonAnnotationsEnvsubst:
                        type: boolean
                      namespace:
                        type: string
                      patches:
                        type: array
                        items:
                          type: object
                          properties:
                            patch:
                              type: string
                            path:
                              type: string
                            target:
                              type: object
                              properties:
                                group:
                                  type: string
                                version:
                                  type: string
                                kind:
                                  type: string
                                name:
                                  type: string
                                namespace:
                                  type: string
                                labelSelector:
                                  type: string
                                annotationSelector:
                                  type: string
                            options:
                              type: object
                              additionalProperties:
                                type: boolean
                      components:
                        type: array
                        items:
                          type: string
                      ignoreMissingComponents:
                        type: boolean
                      version:
                        type: string
                      kubeVersion:
                        type: string
                      apiVersions:
                        type: array
                        items:
                          type: string
                  plugin:
                    type: object
                    properties:
                      name:
                        type: string
                      env:
                        type: array
                        items:
                          type: object
                          required:
                          - name
                          - value
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                      parameters:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            string:
                              type: string
                            array:
                              type: array
                              items:
                                type: string
                            map:
                              type: object
                              additionalProperties:
                                type: string
                  tagPrefix:
                    type: string
              sources:
                type: array
                items:
                  type: object
                  required:
                  - repoURL
                  properties:
                    repoURL:
                      type: string
                    path:
                      type: string
                    targetRevision:
                      type: string
                    chart:
                      type: string
                    ref:
                      type: string
                    name:
                      type: string
                    directory:
                      type: object
                      properties:
                        recurse:
                          type: boolean
                        include:
                          type: string
                        exclude:
                          type: string
                        jsonnet:
                          type: object
                          properties:
                            extVars:
                              type: array
                              items:
                                type: object
                                required:
                                - name
                                - value
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  code:
                                    type: boolean
                            tlas:
                              type: array
                              items:
                                type: object
                                required:
                                - name
                                - value
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  code:
                                    type: boolean
                            libs:
                              type: array
                              items:
                                type: string
                    helm:
                      type: object
                      properties:
                        releaseName:
                          type: string
                        namespace:
                          type: string
                        valueFiles:
                          type: array
                          items:
                            type: string
                        ignoreMissingValueFiles:
                          type: boolean
                        values:
                          type: string
                        valuesObject:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        parameters:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              value:
                                type: string
                              forceString:
                                type: boolean
                        fileParameters:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              path:
                                type: string
                        kubeVersion:
                          type: string
                        apiVersions:
                          type: array
                          items:
                            type: string
                        skipCrds:
                          type: boolean
                        skipTests:
                          type: boolean
                        skipSchemaValidation:
                          type: boolean
                        passCredentials:
                          type: boolean
                        version:
                          type: string
                    kustomize:
                      type: object
                      properties:
                        namePrefix:
                          type: string
                        nameSuffix:
                          type: string
                        images:
                          type: array
                          items:
                            type: string
                        replicas:
                          type: array
                          items:
                            type: object
                            required:
                            - name
                            - count
                            properties:
                              name:
                                type: string
                              count:
                                x-kubernetes-preserve-unknown-fields: true
                        commonLabels:
                          type: object
                          additionalProperties:
                            type: string
                        forceCommonLabels:
                          type: boolean
                        labelWithoutSelector:
                          type: boolean
                        labelIncludeTemplates:
                          type: boolean
                        commonAnnotations:
                          type: object
                          additionalProperties:
                            type: string
                        forceCommonAnnotations:
                          type: boolean
                        commonAnnotationsEnvsubst:
                          type: boolean
                        namespace:
                          type: string
                        patches:
                          type: array
                          items:
                            type: object
                            properties:
                              patch:
                                type: string
                              path:
                                type: string
                              target:
                                type: object
                                properties:
                                  group:
                                    type: string
                                  version:
                                    type: string
                                  kind:
                                    type: string
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                  labelSelector:
                                    type: string
                                  annotationSelector:
                                    type: string
                              options:
                                type: object
                                additionalProperties:
                                  type: boolean
                        components:
                          type: array
                          items:
                            type: string
                        ignoreMissingComponents:
                          type: boolean
                        version:
                          type: string
                        kubeVersion:
                          type: string
                        apiVersions:
                          type: array
                          items:
                            type: string
                    plugin:
                      type: object
                      properties:
                        name:
                          type: string
                        env:
                          type: array
                          items:
                            type: object
                            required:
                            - name
                            - value
                            properties:
                              name:
                                type: string
                              value:
                                type: string
                        parameters:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              string:
                                type: string
                              array:
                                type: array
                                items:
                                  type: string
                              map:
                                type: object
                                additionalProperties:
                                  type: string
                    tagPrefix:
                      type: string
              destination:
                type: object
                properties:
                  server:
                    type: string
                  name:
                    type: string
                  namespace:
                    type: string
              syncPolicy:
                type: object
                properties:
                  automated:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                      prune:
                        type: boolean
                      selfHeal:
                        type: boolean
                      allowEmpty:
                        type: boolean
                  syncOptions:
                    type: array
                    items:
                      type: string
                  retry:
                    type: object
                    properties:
                      limit:
                        type: integer
                        format: int64
                      backoff:
                        type: object
                        properties:
                          duration:
                            type: string
                          factor:
                            type: integer
                            format: int64
                          maxDuration:
                            type: string
                      refresh:
                        type: boolean
                  managedNamespaceMetadata:
                    type: object
                    properties:
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
              ignoreDifferences:
                type: array
                items:
                  type: object
                  required:
                  - kind
                  properties:
                    group:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    jsonPointers:
                      type: array
                      items:
                        type: string
                    jqPathExpressions:
                      type: array
                      items:
                        type: string
                    managedFieldsManagers:
                      type: array
                      items:
                        type: string
              info:
                type: array
                items:
                  type: object
                  required:
                  - name
                  - value
                  properties:
                    name:
                      type: string
                    value:
                      type: string
              revisionHistoryLimit:
                type: integer
                format: int64
              sourceHydrator:
                type: object
                x-kubernetes-preserve-unknown-fields: true
          operation:
            type: object
            properties:
              sync:
                type: object
                properties:
                  revision:
                    type: string
                  revisions:
                    type: array
                    items:
                      type: string
                  source:
                    type: object
                    required:
                    - repoURL
                    properties:
                      repoURL:
                        type: string
                      path:
                        type: string
                      targetRevision:
                        type: string
                      chart:
                        type: string
                      ref:
                        type: string
                      name:
                        type: string
                      directory:
                        type: object
                        properties:
                          recurse:
                            type: boolean
                          include:
                            type: string
                          exclude:
                            type: string
                          jsonnet:
                            type: object
                            properties:
                              extVars:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  - value
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    code:
                                      type: boolean
                              tlas:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  - value
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    code:
                                      type: boolean
                              libs:
                                type: array
                                items:
                                  type: string
                      helm:
                        type: object
                        properties:
                          releaseName:
                            type: string
                          namespace:
                            type: string
                          valueFiles:
                            type: array
                            items:
                              type: string
                          ignoreMissingValueFiles:
                            type: boolean
                          values:
                            type: string
                          valuesObject:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          parameters:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                forceString:
                                  type: boolean
                          fileParameters:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                path:
                                  type: string
                          kubeVersion:
                            type: string
                          apiVersions:
                            type: array
                            items:
                              type: string
                          skipCrds:
                            type: boolean
                          skipTests:
                            type: boolean
                          skipSchemaValidation:
                            type: boolean
                          passCredentials:
                            type: boolean
                          version:
                            type: string
                      kustomize:
                        type: object
                        properties:
                          namePrefix:
                            type: string
                          nameSuffix:
                            type: string
                          images:
                            type: array
                            items:
                              type: string
                          replicas:
                            type: array
                            items:
                              type: object
                              required:
                              - name
                              - count
                              properties:
                                name:
                                  type: string
                                count:
                                  x-kubernetes-preserve-unknown-fields: true
                          commonLabels:
                            type: object
                            additionalProperties:
                              type: string
                          forceCommonLabels:
                            type: boolean
                          labelWithoutSelector:
                            type: boolean
                          labelIncludeTemplates:
                            type: boolean
                          commonAnnotations:
                            type: object
                            additionalProperties:
                              type: string
                          forceCommonAnnotations:
                            type: boolean
                          commonAnnotationsEnvsubst:
                            type: boolean
                          namespace:
                            type: string
                          patches:
                            type: array
                            items:
                              type: object
                              properties:
                                patch:
                                  type: string
                                path:
                                  type: string
                                target:
                                  type: object
                                  properties:
                                    group:
                                      type: string
                                    version:
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                    labelSelector:
                                      type: string
                                    annotationSelector:
                                      type: string
                                options:
                                  type: object
                                  additionalProperties:
                                    type: boolean
                          components:
                            type: array
                            items:
                              type: string
                          ignoreMissingComponents:
                            type: boolean
                          version:
                            type: string
                          kubeVersion:
                            type: string
                          apiVersions:
                            type: array
                            items:
                              type: string
                      plugin:
                        type: object
                        properties:
                          name:
                            type: string
                          env:
                            type: array
                            items:
                              type: object
                              required:
                              - name
                              - value
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                          parameters:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                string:
                                  type: string
                                array:
                                  type: array
                                  items:
                                    type: string
                                map:
                                  type: object
                                  additionalProperties:
                                    type: string
                      tagPrefix:
                        type: string
                  sources:
                    type: array
                    items:
                      type: object
                      required:
                      - repoURL
                      properties:
                        repoURL:
                          type: string
                        path:
                          type: string
                        targetRevision:
                          type: string
                        chart:
                          type: string
                        ref:
                          type: string
                        name:
                          type: string
                        directory:
                          type: object
                          properties:
                            recurse:
                              type: boolean
                            include:
                              type: string
                            exclude:
                              type: string
                            jsonnet:
                              type: object
                              properties:
                                extVars:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    - value
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      code:
                                        type: boolean
                                tlas:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    - value
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      code:
                                        type: boolean
                                libs:
                                  type: array
                                  items:
                                    type: string
                        helm:
                          type: object
                          properties:
                            releaseName:
                              type: string
                            namespace:
                              type: string
                            valueFiles:
                              type: array
                              items:
                                type: string
                            ignoreMissingValueFiles:
                              type: boolean
                            values:
                              type: string
                            valuesObject:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            parameters:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  forceString:
                                    type: boolean
                            fileParameters:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  path:
                                    type: string
                            kubeVersion:
                              type: string
                            apiVersions:
                              type: array
                              items:
                                type: string
                            skipCrds:
                              type: boolean
                            skipTests:
                              type: boolean
                            skipSchemaValidation:
                              type: boolean
                            passCredentials:
                              type: boolean
                            version:
                              type: string
                        kustomize:
                          type: object
                          properties:
                            namePrefix:
                              type: string
                            nameSuffix:
                              type: string
                            images:
                              type: array
                              items:
                                type: string
                            replicas:
                              type: array
                              items:
                                type: object
                                required:
                                - name
                                - count
                                properties:
                                  name:
                                    type: string
                                  count:
                                    x-kubernetes-preserve-unknown-fields: true
                            commonLabels:
                              type: object
                              additionalProperties:
                                type: string
                            forceCommonLabels:
                              type: boolean
                            labelWithoutSelector:
                              type: boolean
                            labelIncludeTemplates:
                              type: boolean
                            commonAnnotations:
                              type: object
                              additionalProperties:
                                type: string
                            forceCommonAnnotations:
                              type: boolean
                            commonAnnotationsEnvsubst:
                              type: boolean
                            namespace:
                              type: string
                            patches:
                              type: array
                              items:
                                type: object
                                properties:
                                  patch:
                                    type: string
                                  path:
                                    type: string
                                  target:
                                    type: object
                                    properties:
                                      group:
                                        type: string
                                      version:
                                        type: string
                                      kind:
                                        type: string
                                      name:
                                        type: string
                                      namespace:
                                        type: string
                                      labelSelector:
                                        type: string
                                      annotationSelector:
                                        type: string
                                  options:
                                    type: object
                                    additionalProperties:
                                      type: boolean
                            components:
                              type: array
                              items:
                                type: string
                            ignoreMissingComponents:
                              type: boolean
                            version:
                              type: string
                            kubeVersion:
                              type: string
                            apiVersions:
                              type: array
                              items:
                                type: string
                        plugin:
                          type: object
                          properties:
                            name:
                              type: string
                            env:
                              type: array
                              items:
                                type: object
                                required:
                                - name
                                - value
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                            parameters:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  string:
                                    type: string
                                  array:
                                    type: array
                                    items:
                                      type: string
                                  map:
                                    type: object
                                    additionalProperties:
                                      type: string
                        tagPrefix:
                          type: string
                  prune:
                    type: boolean
                  dryRun:
                    type: boolean
                  resources:
                    type: array
                    items:
                      type: object
                      required:
                      - kind
                      - name
                      properties:
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                  manifests:
                    type: array
                    items:
                      type: string
                  syncOptions:
                    type: array
                    items:
                      type: string
                  syncStrategy:
                    type: object
                    properties:
                      apply:
                        type: object
                        properties:
                          force:
                            type: boolean
                      hook:
                        type: object
                        properties:
                          force:
                            type: boolean
                  autoHealAttemptsCount:
                    type: integer
                    format: int64
              initiatedBy:
                type: object
                properties:
                  username:
                    type: string
                  automated:
                    type: boolean
              info:
                type: array
                items:
                  type: object
                  required:
                  - name
                  - value
                  properties:
                    name:
                      type: string
                    value:
                      type: string
              retry:
                type: object
                properties:
                  limit:
                    type: integer
                    format: int64
                  backoff:
                    type: object
                    properties:
                      duration:
                        type: string
                      factor:
                        type: integer
                        format: int64
                      maxDuration:
                        type: string
                  refresh:
                    type: boolean
          status:
            type: object
            properties:
              sync:
                type: object
                properties:
                  status:
                    type: string
                  revision:
                    type: string
                  revisions:
                    type: array
                    items:
                      type: string
                  comparedTo:
                    type: object
                    required:
                    - destination
                    properties:
                      source:
                        type: object
                        required:
                        - repoURL
                        properties:
                          repoURL:
                            type: string
                          path:
                            type: string
                          targetRevision:
                            type: string
                          chart:
                            type: string
                          ref:
                            type: string
                          name:
                            type: string
                          directory:
                            type: object
                            properties:
                              recurse:
                                type: boolean
                              include:
                                type: string
                              exclude:
                                type: string
                              jsonnet:
                                type: object
                                properties:
                                  extVars:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      - value
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        code:
                                          type: boolean
                                  tlas:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      - value
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        code:
                                          type: boolean
                                  libs:
                                    type: array
                                    items:
                                      type: string
                          helm:
                            type: object
                            properties:
                              releaseName:
                                type: string
                              namespace:
                                type: string
                              valueFiles:
                                type: array
                                items:
                                  type: string
                              ignoreMissingValueFiles:
                                type: boolean
                              values:
                                type: string
                              valuesObject:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              parameters:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    forceString:
                                      type: boolean
                              fileParameters:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    path:
                                      type: string
                              kubeVersion:
                                type: string
                              apiVersions:
                                type: array
                                items:
                                  type: string
                              skipCrds:
                                type: boolean
                              skipTests:
                                type: boolean
                              skipSchemaValidation:
                                type: boolean
                              passCredentials:
                                type: boolean
                              version:
                                type: string
                          kustomize:
                            type: object
                            properties:
                              namePrefix:
                                type: string
                              nameSuffix:
                                type: string
                              images:
                                type: array
                                items:
                                  type: string
                              replicas:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  - count
                                  properties:
                                    name:
                                      type: string
                                    count:
                                      x-kubernetes-preserve-unknown-fields: true
                              commonLabels:
                                type: object
                                additionalProperties:
                                  type: string
                              forceCommonLabels:
                                type: boolean
                              labelWithoutSelector:
                                type: boolean
                              labelIncludeTemplates:
                                type: boolean
                              commonAnnotations:
                                type: object
                                additionalProperties:
                                  type: string
                              forceCommonAnnotations:
                                type: boolean
                              commonAnnotationsEnvsubst:
                                type: boolean
                              namespace:
                                type: string
                              patches:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    patch:
                                      type: string
                                    path:
                                      type: string
                                    target:
                                      type: object
                                      properties:
                                        group:
                                          type: string
                                        version:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                        labelSelector:
                                          type: string
                                        annotationSelector:
                                          type: string
                                    options:
                                      type: object
                                      additionalProperties:
                                        type: boolean
                              components:
                                type: array
                                items:
                                  type: string
                              ignoreMissingComponents:
                                type: boolean
                              version:
                                type: string
                              kubeVersion:
                                type: string
                              apiVersions:
                                type: array
                                items:
                                  type: string
                          plugin:
                            type: object
                            properties:
                              name:
                                type: string
                              env:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  - value
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                              parameters:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    string:
                                      type: string
                                    array:
                                      type: array
                                      items:
                                        type: string
                                    map:
                                      type: object
                                      additionalProperties:
                                        type: string
                          tagPrefix:
                            type: string
                      sources:
                        type: array
                        items:
                          type: object
                          required:
                          - repoURL
                          properties:
                            repoURL:
                              type: string
                            path:
                              type: string
                            targetRevision:
                              type: string
                            chart:
                              type: string
                            ref:
                              type: string
                            name:
                              type: string
                            directory:
                              type: object
                              properties:
                                recurse:
                                  type: boolean
                                include:
                                  type: string
                                exclude:
                                  type: string
                                jsonnet:
                                  type: object
                                  properties:
                                    extVars:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        - value
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          code:
                                            type: boolean
                                    tlas:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        - value
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          code:
                                            type: boolean
                                    libs:
                                      type: array
                                      items:
                                        type: string
                            helm:
                              type: object
                              properties:
                                releaseName:
                                  type: string
                                namespace:
                                  type: string
                                valueFiles:
                                  type: array
                                  items:
                                    type: string
                                ignoreMissingValueFiles:
                                  type: boolean
                                values:
                                  type: string
                                valuesObject:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                parameters:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      forceString:
                                        type: boolean
                                fileParameters:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      path:
                                        type: string
                                kubeVersion:
                                  type: string
                                apiVersions:
                                  type: array
                                  items:
                                    type: string
                                skipCrds:
                                  type: boolean
                                skipTests:
                                  type: boolean
                                skipSchemaValidation:
                                  type: boolean
                                passCredentials:
                                  type: boolean
                                version:
                                  type: string
                            kustomize:
                              type: object
                              properties:
                                namePrefix:
                                  type: string
                                nameSuffix:
                                  type: string
                                images:
                                  type: array
                                  items:
                                    type: string
                                replicas:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    - count
                                    properties:
                                      name:
                                        type: string
                                      count:
                                        x-kubernetes-preserve-unknown-fields: true
                                commonLabels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                forceCommonLabels:
                                  type: boolean
                                labelWithoutSelector:
                                  type: boolean
                                labelIncludeTemplates:
                                  type: boolean
                                commonAnnotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                forceCommonAnnotations:
                                  type: boolean
                                commonAnnotationsEnvsubst:
                                  type: boolean
                                namespace:
                                  type: string
                                patches:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      patch:
                                        type: string
                                      path:
                                        type: string
                                      target:
                                        type: object
                                        properties:
                                          group:
                                            type: string
                                          version:
                                            type: string
                                          kind:
                                            type: string
                                          name:
                                            type: string
                                          namespace:
                                            type: string
                                          labelSelector:
                                            type: string
                                          annotationSelector:
                                            type: string
                                      options:
                                        type: object
                                        additionalProperties:
                                          type: boolean
                                components:
                                  type: array
                                  items:
                                    type: string
                                ignoreMissingComponents:
                                  type: boolean
                                version:
                                  type: string
                                kubeVersion:
                                  type: string
                                apiVersions:
                                  type: array
                                  items:
                                    type: string
                            plugin:
                              type: object
                              properties:
                                name:
                                  type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    - value
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                parameters:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      string:
                                        type: string
                                      array:
                                        type: array
                                        items:
                                          type: string
                                      map:
                                        type: object
                                        additionalProperties:
                                          type: string
                            tagPrefix:
                              type: string
                      destination:
                        type: object
                        properties:
                          server:
                            type: string
                          name:
                            type: string
                          namespace:
                            type: string
                      ignoreDifferences:
                        type: array
                        items:
                          type: object
                          required:
                          - kind
                          properties:
                            group:
                              type: string
                            kind:
                              type: string
                            name:
                              type: string
                            namespace:
                              type: string
                            jsonPointers:
                              type: array
                              items:
                                type: string
                            jqPathExpressions:
                              type: array
                              items:
                                type: string
                            managedFieldsManagers:
                              type: array
                              items:
                                type: string
                    x-kubernetes-map-type: atomic
              health:
                type: object
                properties:
                  status:
                    type: string
                  message:
                    type: string
                  lastTransitionTime:
                    type: string
                    format: date-time
              resources:
                x-kubernetes-preserve-unknown-fields: true
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - message
                  properties:
                    type:
                      type: string
                    message:
                      type: string
                    lastTransitionTime:
                      type: string
                      format: date-time
              operationState:
                type: object
                required:
                - operation
                - phase
                - startedAt
                properties:
                  operation:
                    type: object
                    properties:
                      sync:
                        type: object
                        properties:
                          revision:
                            type: string
                          revisions:
                            type: array
                            items:
                              type: string
                          source:
                            type: object
                            required:
                            - repoURL
                            properties:
                              repoURL:
                                type: string
                              path:
                                type: string
                              targetRevision:
                                type: string
                              chart:
                                type: string
                              ref:
                                type: string
                              name:
                                type: string
                              directory:
                                type: object
                                properties:
                                  recurse:
                                    type: boolean
                                  include:
                                    type: string
                                  exclude:
                                    type: string
                                  jsonnet:
                                    type: object
                                    properties:
                                      extVars:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - name
                                          - value
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                            code:
                                              type: boolean
                                      tlas:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                          - name
                                          - value
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                            code:
                                              type: boolean
                                      libs:
                                        type: array
                                        items:
                                          type: string
                              helm:
                                type: object
                                properties:
                                  releaseName:
                                    type: string
                                  namespace:
                                    type: string
                                  valueFiles:
                                    type: array
                                    items:
                                      type: string
                                  ignoreMissingValueFiles:
                                    type: boolean
                                  values:
                                    type: string
                                  valuesObject:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  parameters:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        forceString:
                                          type: boolean
                                  fileParameters:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        path:
                                          type: string
                                  kubeVersion:
                                    type: string
                                  apiVersions:
                                    type: array
                                    items:
                                      type: string
                                  skipCrds:
                                    type: boolean
                                  skipTests:
                                    type: boolean
                                  skipSchemaValidation:
                                    type: boolean
                                  passCredentials:
                                    type: boolean
                                  version:
                                    type: string
                              kustomize:
                                type: object
                                properties:
                                  namePrefix:
                                    type: string
                                  nameSuffix:
                                    type: string
                                  images:
                                    type: array
                                    items:
                                      type: string
                                  replicas:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      - count
                                      properties:
                                        name:
                                          type: string
                                        count:
                                          x-kubernetes-preserve-unknown-fields: true
                                  commonLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                  forceCommonLabels:
                                    type: boolean
                                  labelWithoutSelector:
                                    type: boolean
                                  labelIncludeTemplates:
                                    type: boolean
                                  commonAnnotations:
                                    type: object
                                    additionalProperties:
                                      type: string
                                  forceCommonAnnotations:
                                    type: boolean
                                  commonAnnotationsEnvsubst:
                                    type: boolean
                                  namespace:
                                    type: string
                                  patches:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        patch:
                                          type: string
                                        path:
                                          type: string
                                        target:
                                          type: object
                                          properties:
                                            group:
                                              type: string
                                            version:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                            labelSelector:
                                              type: string
                                            annotationSelector:
                                              type: string
                                        options:
                                          type: object
                                          additionalProperties:
                                            type: boolean
                                  components:
                                    type: array
                                    items:
                                      type: string
                                  ignoreMissingComponents:
                                    type: boolean
                                  version:
                                    type: string
                                  kubeVersion:
                                    type: string
                                  apiVersions:
                                    type: array
                                    items:
                                      type: string
                              plugin:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  env:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      - value
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                  parameters:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        string:
                                          type: string
                                        array:
                                          type: array
                                          items:
                                            type: string
                                        map:
                                          type: object
                                          additionalProperties:
                                            type: string
                              tagPrefix:
                                type: string
                          sources:
                            type: array
                            items:
                              type: object
                              required:
                              - repoURL
                              properties:
                                repoURL:
                                  type: string
                                path:
                                  type: string
                                targetRevision:
                                  type: string
                                chart:
                                  type: string
                                ref:
                                  type: string
                                name:
                                  type: string
                                directory:
                                  type: object
                                  properties:
                                    recurse:
                                      type: boolean
                                    include:
                                      type: string
                                    exclude:
                                      type: string
                                    jsonnet:
                                      type: object
                                      properties:
                                        extVars:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - name
                                            - value
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                              code:
                                                type: boolean
                                        tlas:
                                          type: array
                                          items:
                                            type: object
                                            required:
                                            - name
                                            - value
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                              code:
                                                type: boolean
                                        libs:
                                          type: array
                                          items:
                                            type: string
                                helm:
                                  type: object
                                  properties:
                                    releaseName:
                                      type: string
                                    namespace:
                                      type: string
                                    valueFiles:
                                      type: array
                                      items:
                                        type: string
                                    ignoreMissingValueFiles:
                                      type: boolean
                                    values:
                                      type: string
                                    valuesObject:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    parameters:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          forceString:
                                            type: boolean
                                    fileParameters:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          path:
                                            type: string
                                    kubeVersion:
                                      type: string
                                    apiVersions:
                                      type: array
                                      items:
                                        type: string
                                    skipCrds:
                                      type: boolean
                                    skipTests:
                                      type: boolean
                                    skipSchemaValidation:
                                      type: boolean
                                    passCredentials:
                                      type: boolean
                                    version:
                                      type: string
                                kustomize:
                                  type: object
                                  properties:
                                    namePrefix:
                                      type: string
                                    nameSuffix:
                                      type: string
                                    images:
                                      type: array
                                      items:
                                        type: string
                                    replicas:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        - count
                                        properties:
                                          name:
                                            type: string
                                          count:
                                            x-kubernetes-preserve-unknown-fields: true
                                    commonLabels:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    forceCommonLabels:
                                      type: boolean
                                    labelWithoutSelector:
                                      type: boolean
                                    labelIncludeTemplates:
                                      type: boolean
                                    commonAnnotations:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    forceCommonAnnotations:
                                      type: boolean
                                    commonAnnotationsEnvsubst:
                                      type: boolean
                                    namespace:
                                      type: string
                                    patches:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          patch:
                                            type: string
                                          path:
                                            type: string
                                          target:
                                            type: object
                                            properties:
                                              group:
                                                type: string
                                              version:
                                                type: string
                                              kind:
                                                type: string
                                              name:
                                                type: string
                                              namespace:
                                                type: string
                                              labelSelector:
                                                type: string
                                              annotationSelector:
                                                type: string
                                          options:
                                            type: object
                                            additionalProperties:
                                              type: boolean
                                    components:
                                      type: array
                                      items:
                                        type: string
                                    ignoreMissingComponents:
                                      type: boolean
                                    version:
                                      type: string
                                    kubeVersion:
                                      type: string
                                    apiVersions:
                                      type: array
                                      items:
                                        type: string
                                plugin:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        - value
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                    parameters:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          string:
                                            type: string
                                          array:
                                            type: array
                                            items:
                                              type: string
                                          map:
                                            type: object
                                            additionalProperties:
                                              type: string
                                tagPrefix:
                                  type: string
                          prune:
                            type: boolean
                          dryRun:
                            type: boolean
                          resources:
                            type: array
                            items:
                              type: object
                              required:
                              - kind
                              - name
                              properties:
                                group:
                                  type: string
                                kind:
                                  type: string
                                namespace:
                                  type: string
                                name:
                                  type: string
                          manifests:
                            type: array
                            items:
                              type: string
                          syncOptions:
                            type: array
                            items:
                              type: string
                          syncStrategy:
                            type: object
                            properties:
                              apply:
                                type: object
                                properties:
                                  force:
                                    type: boolean
                              hook:
                                type: object
                                properties:
                                  force:
                                    type: boolean
                          autoHealAttemptsCount:
                            type: integer
                            format: int64
                      initiatedBy:
                        type: object
                        properties:
                          username:
                            type: string
                          automated:
                            type: boolean
                      info:
                        type: array
                        items:
                          type: object
                          required:
                          - name
                          - value
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                      retry:
                        type: object
                        properties:
                          limit:
                            type: integer
                            format: int64
                          backoff:
                            type: object
                            properties:
                              duration:
                                type: string
                              factor:
                                type: integer
                                format: int64
                              maxDuration:
                                type: string
                          refresh:
                            type: boolean
                  phase:
                    type: string
                  message:
                    type: string
                  startedAt:
                    type: string
                    format: date-time
                  finishedAt:
                    type: string
                    format: date-time
                  retryCount:
                    type: integer
                    format: int64
                  syncResult:
                    type: object
                    required:
                    - revision
                    properties:
                      revision:
                        type: string
                      revisions:
                        type: array
                        items:
                          type: string
                      source:
                        type: object
                        required:
                        - repoURL
                        properties:
                          repoURL:
                            type: string
                          path:
                            type: string
                          targetRevision:
                            type: string
                          chart:
                            type: string
                          ref:
                            type: string
                          name:
                            type: string
                          directory:
                            type: object
                            properties:
                              recurse:
                                type: boolean
                              include:
                                type: string
                              exclude:
                                type: string
                              jsonnet:
                                type: object
                                properties:
                                  extVars:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      - value
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        code:
                                          type: boolean
                                  tlas:
                                    type: array
                                    items:
                                      type: object
                                      required:
                                      - name
                                      - value
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        code:
                                          type: boolean
                                  libs:
                                    type: array
                                    items:
                                      type: string
                          helm:
                            type: object
                            properties:
                              releaseName:
                                type: string
                              namespace:
                                type: string
                              valueFiles:
                                type: array
                                items:
                                  type: string
                              ignoreMissingValueFiles:
                                type: boolean
                              values:
                                type: string
                              valuesObject:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              parameters:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    forceString:
                                      type: boolean
                              fileParameters:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    path:
                                      type: string
                              kubeVersion:
                                type: string
                              apiVersions:
                                type: array
                                items:
                                  type: string
                              skipCrds:
                                type: boolean
                              skipTests:
                                type: boolean
                              skipSchemaValidation:
                                type: boolean
                              passCredentials:
                                type: boolean
                              version:
                                type: string
                          kustomize:
                            type: object
                            properties:
                              namePrefix:
                                type: string
                              nameSuffix:
                                type: string
                              images:
                                type: array
                                items:
                                  type: string
                              replicas:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  - count
                                  properties:
                                    name:
                                      type: string
                                    count:
                                      x-kubernetes-preserve-unknown-fields: true
                              commonLabels:
                                type: object
                                additionalProperties:
                                  type: string
                              forceCommonLabels:
                                type: boolean
                              labelWithoutSelector:
                                type: boolean
                              labelIncludeTemplates:
                                type: boolean
                              commonAnnotations:
                                type: object
                                additionalProperties:
                                  type: string
                              forceCommonAnnotations:
                                type: boolean
                              commonAnnotationsEnvsubst:
                                type: boolean
                              namespace:
                                type: string
                              patches:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    patch:
                                      type: string
                                    path:
                                      type: string
                                    target:
                                      type: object
                                      properties:
                                        group:
                                          type: string
                                        version:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                        labelSelector:
                                          type: string
                                        annotationSelector:
                                          type: string
                                    options:
                                      type: object
                                      additionalProperties:
                                        type: boolean
                              components:
                                type: array
                                items:
                                  type: string
                              ignoreMissingComponents:
                                type: boolean
                              version:
                                type: string
                              kubeVersion:
                                type: string
                              apiVersions:
                                type: array
                                items:
                                  type: string
                          plugin:
                            type: object
                            properties:
                              name:
                                type: string
                              env:
                                type: array
                                items:
                                  type: object
                                  required:
                                  - name
                                  - value
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                              parameters:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    string:
                                      type: string
                                    array:
                                      type: array
                                      items:
                                        type: string
                                    map:
                                      type: object
                                      additionalProperties:
                                        type: string
                          tagPrefix:
                            type: string
                      sources:
                        type: array
                        items:
                          type: object
                          required:
                          - repoURL
                          properties:
                            repoURL:
                              type: string
                            path:
                              type: string
                            targetRevision:
                              type: string
                            chart:
                              type: string
                            ref:
                              type: string
                            name:
                              type: string
                            directory:
                              type: object
                              properties:
                                recurse:
                                  type: boolean
                                include:
                                  type: string
                                exclude:
                                  type: string
                                jsonnet:
                                  type: object
                                  properties:
                                    extVars:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        - value
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          code:
                                            type: boolean
                                    tlas:
                                      type: array
                                      items:
                                        type: object
                                        required:
                                        - name
                                        - value
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          code:
                                            type: boolean
                                    libs:
                                      type: array
                                      items:
                                        type: string
                            helm:
                              type: object
                              properties:
                                releaseName:
                                  type: string
                                namespace:
                                  type: string
                                valueFiles:
                                  type: array
                                  items:
                                    type: string
                                ignoreMissingValueFiles:
                                  type: boolean
                                values:
                                  type: string
                                valuesObject:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                parameters:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      forceString:
                                        type: boolean
                                fileParameters:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      path:
                                        type: string
                                kubeVersion:
                                  type: string
                                apiVersions:
                                  type: array
                                  items:
                                    type: string
                                skipCrds:
                                  type: boolean
                                skipTests:
                                  type: boolean
                                skipSchemaValidation:
                                  type: boolean
                                passCredentials:
                                  type: boolean
                                version:
                                  type: string
                            kustomize:
                              type: object
                              properties:
                                namePrefix:
                                  type: string
                                nameSuffix:
                                  type: string
                                images:
                                  type: array
                                  items:
                                    type: string
                                replicas:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    - count
                                    properties:
                                      name:
                                        type: string
                                      count:
                                        x-kubernetes-preserve-unknown-fields: true
                                commonLabels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                forceCommonLabels:
                                  type: boolean
                                labelWithoutSelector:
                                  type: boolean
                                labelIncludeTemplates:
                                  type: boolean
                                commonAnnotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                forceCommonAnnotations:
                                  type: boolean
                                commonAnnotationsEnvsubst:
                                  type: boolean
                                namespace:
                                  type: string
                                patches:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      patch:
                                        type: string
                                      path:
                                        type: string
                                      target:
                                        type: object
                                        properties:
                                          group:
                                            type: string
                                          version:
                                            type: string
                                          kind:
                                            type: string
                                          name:
                                            type: string
                                          namespace:
                                            type: string
                                          labelSelector:
                                            type: string
                                          annotationSelector:
                                            type: string
                                      options:
                                        type: object
                                        additionalProperties:
                                          type: boolean
                                components:
                                  type: array
                                  items:
                                    type: string
                                ignoreMissingComponents:
                                  type: boolean
                                version:
                                  type: string
                                kubeVersion:
                                  type: string
                                apiVersions:
                                  type: array
                                  items:
                                    type: string
                            plugin:
                              type: object
                              properties:
                                name:
                                  type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    required:
                                    - name
                                    - value
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                parameters:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      string:
                                        type: string
                                      array:
                                        type: array
                                        items:
                                          type: string
                                      map:
                                        type: object
                                        additionalProperties:
                                          type: string
                            tagPrefix:
                              type: string
                      resources:
                        x-kubernetes-preserve-unknown-fields: true
                      managedNamespaceMetadata:
                        type: object
                        properties:
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
                x-kubernetes-map-type: atomic
              history:
                x-kubernetes-preserve-unknown-fields: true
              reconciledAt:
                type: string
                format: date-time
              observedAt:
                type: string
                format: date-time
              sourceType:
                type: string
              sourceTypes:
                type: array
                items:
                  type: string
              summary:
                type: object
                properties:
                  images:
                    type: array
                    items:
                      type: string
                  externalURLs:
                    type: array
                    items:
                      type: string
              resourceHealthSource:
                type: string
              controllerNamespace:
                type: string
              sourceHydrator:
                type: object
                x-kubernetes-preserve-unknown-fields: true
          apiVersion:
            type: string
          kind:
            type: string

package dev.plumb.controller.desired;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * What an object's annotations, Argo CD's and Helm's, say about how to sync it.
 *
 * @param stages when it runs, if it is a hook; a hook with none is never applied
 * @param complaints what was written but means nothing
 */
public record Directives(
        Role role,
        Set<Stage> stages,
        int wave,
        Set<Cleanup> cleanup,
        SyncOptions options,
        Set<Mark> marks,
        List<String> complaints) {
    public enum Role {
        RESOURCE,
        HOOK,
        SKIPPED
    }

    /** When a hook's object is deleted. */
    public enum Cleanup {
        BEFORE_CREATION,
        ON_SUCCESS,
        ON_FAILURE
    }

    public enum Mark {
        IGNORE_EXTRANEOUS,
        IGNORE_HEALTH,
        KEEP_ON_DELETION
    }

    private static final String ARGO = "argocd.argoproj.io/";
    private static final Directives PLAIN = new Directives(
            Role.RESOURCE, Set.of(), 0, Set.of(Cleanup.BEFORE_CREATION), SyncOptions.NONE, Set.of(), List.of());

    public static Directives of(JsonNode object) {
        JsonNode annotations = Json.at(object, "metadata", "annotations");
        if (annotations.propertyNames().stream()
                .noneMatch(key ->
                        key.startsWith("helm.sh/") || (key.startsWith(ARGO) && !key.equals(Names.TRACKING_ID)))) {
            return PLAIN;
        }
        List<String> complaints = new ArrayList<>();
        SyncOptions options = SyncOptions.of(words(annotations, ARGO + "sync-options"));
        options.unknown().forEach(word -> complaints.add("unknown sync option " + word));
        Set<Stage> stages = stages(annotations, complaints);
        return new Directives(
                role(annotations, stages),
                stages,
                wave(annotations, complaints),
                cleanup(annotations, complaints),
                options,
                marks(annotations),
                List.copyOf(complaints));
    }

    public boolean isHook() {
        return role == Role.HOOK;
    }

    public boolean isResource() {
        return role == Role.RESOURCE;
    }

    private static Role role(JsonNode annotations, Set<Stage> stages) {
        if (annotations.has(ARGO + "hook")) {
            return stages.isEmpty() && words(annotations, ARGO + "hook").contains("Skip") ? Role.SKIPPED : Role.HOOK;
        }
        return annotations.has("helm.sh/hook")
                        && !words(annotations, "helm.sh/hook").equals(List.of("crd-install"))
                ? Role.HOOK
                : Role.RESOURCE;
    }

    private static Set<Stage> stages(JsonNode annotations, List<String> complaints) {
        Set<Stage> stages = EnumSet.noneOf(Stage.class);
        List<String> own = words(annotations, ARGO + "hook");
        for (String word : own) {
            Stage.named(word).ifPresentOrElse(stages::add, () -> {
                if (!word.equals("Skip")) {
                    complaints.add("unknown hook type " + word);
                }
            });
        }
        if (own.contains("Skip") && stages.isEmpty()) {
            return Set.of();
        }
        boolean helmDecides = stages.isEmpty();
        for (String word : words(annotations, "helm.sh/hook")) {
            helmStage(word).filter(stage -> helmDecides || stage.isDeletion()).ifPresent(stages::add);
        }
        return Collections.unmodifiableSet(stages);
    }

    private static Optional<Stage> helmStage(String word) {
        return switch (word) {
            case "pre-install", "pre-upgrade" -> Optional.of(Stage.PRE_SYNC);
            case "post-install", "post-upgrade" -> Optional.of(Stage.POST_SYNC);
            case "pre-delete" -> Optional.of(Stage.PRE_DELETE);
            case "post-delete" -> Optional.of(Stage.POST_DELETE);
            default -> Optional.empty();
        };
    }

    private static int wave(JsonNode annotations, List<String> complaints) {
        for (String key : List.of(ARGO + "sync-wave", "helm.sh/hook-weight")) {
            if (annotations.has(key)) {
                try {
                    return Integer.parseInt(Json.text(annotations, key).strip());
                } catch (NumberFormatException e) {
                    complaints.add(key + " is not a whole number");
                }
            }
        }
        return 0;
    }

    private static Set<Cleanup> cleanup(JsonNode annotations, List<String> complaints) {
        Set<Cleanup> cleanup = EnumSet.noneOf(Cleanup.class);
        for (String key : List.of(ARGO + "hook-delete-policy", "helm.sh/hook-delete-policy")) {
            for (String word : words(annotations, key)) {
                switch (word) {
                    case "BeforeHookCreation", "before-hook-creation" -> cleanup.add(Cleanup.BEFORE_CREATION);
                    case "HookSucceeded", "hook-succeeded" -> cleanup.add(Cleanup.ON_SUCCESS);
                    case "HookFailed", "hook-failed" -> cleanup.add(Cleanup.ON_FAILURE);
                    default -> complaints.add("unknown hook delete policy " + word);
                }
            }
        }
        return cleanup.isEmpty() ? PLAIN.cleanup : Collections.unmodifiableSet(cleanup);
    }

    private static Set<Mark> marks(JsonNode annotations) {
        Set<Mark> marks = EnumSet.noneOf(Mark.class);
        if (words(annotations, ARGO + "compare-options").contains("IgnoreExtraneous")) {
            marks.add(Mark.IGNORE_EXTRANEOUS);
        }
        if (Json.text(annotations, ARGO + "ignore-healthcheck").equals("true")) {
            marks.add(Mark.IGNORE_HEALTH);
        }
        if (words(annotations, "helm.sh/resource-policy").contains("keep")) {
            marks.add(Mark.KEEP_ON_DELETION);
        }
        return Set.copyOf(marks);
    }

    private static List<String> words(JsonNode annotations, String key) {
        return Arrays.stream(Json.text(annotations, key).split(","))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }
}

package dev.plumb.controller.delivery;

import dev.plumb.api.json.Binder;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import tools.jackson.databind.JsonNode;

/** Makes services from their settings. */
public final class Services {
    private Services() {}

    /** Throws where the type is unknown or a setting is wrong. */
    public static Service of(String type, String name, JsonNode settings) {
        return switch (type) {
            case "webhook" -> new WebhookService(name, Binder.read(settings, WebhookService.Options.class));
            case "slack" -> new SlackService(name, Binder.read(settings, SlackService.Options.class));
            case "email" -> new MailService(Binder.read(settings, MailService.Options.class));
            case "dingtalk" -> new RobotService(Robot.DINGTALK, Binder.read(settings, RobotService.Options.class));
            case "wecom" -> new RobotService(Robot.WECOM, Binder.read(settings, RobotService.Options.class));
            default ->
                throw new ProblemException(
                        Reason.UNSUPPORTED,
                        "Plumb has no service of type " + type,
                        "Use slack, email, webhook, dingtalk or wecom.");
        };
    }

    static void require(boolean sound, String cause) {
        if (!sound) {
            throw new ProblemException(Reason.INVALID_INPUT, cause, "");
        }
    }
}

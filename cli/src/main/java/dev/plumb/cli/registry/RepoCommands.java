package dev.plumb.cli.registry;

import dev.plumb.api.json.Json;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.cli.backend.Registry;
import dev.plumb.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "repo",
        description = "Manage repositories and their credentials.",
        subcommands = {RepoAddCommand.class, RepoCommands.ListAll.class, RepoCommands.Remove.class})
final class RepoCommands {
    @Command(name = "list", description = "List repositories, without their credentials.")
    static final class ListAll extends ListingCommand {
        ListAll(Terminal terminal) {
            super(terminal, "REPO", "TYPE", "NAME", "PROJECT", "INSECURE", "OCI");
        }

        @Override
        List<ObjectNode> items(Registry registry) {
            return registry.repositories();
        }

        @Override
        List<Object> row(ObjectNode item) {
            return List.of(
                    RepoUrls.display(Json.text(item, "repo")),
                    Json.text(item, "type"),
                    Json.text(item, "name"),
                    Json.text(item, "project"),
                    Json.flag(item, "insecure"),
                    Json.flag(item, "enableOCI"));
        }
    }

    @Command(name = "rm", description = "Remove repositories by URL, with their credentials.")
    static final class Remove extends RemovingCommand {
        @Option(names = "--project", paramLabel = "NAME", description = "The project that it is scoped to.")
        String project = "";

        Remove(Terminal terminal) {
            super(terminal);
        }

        @Override
        String remove(Registry registry, String url) {
            registry.removeRepository(url, project);
            return "Repository " + RepoUrls.display(url) + " removed";
        }
    }
}

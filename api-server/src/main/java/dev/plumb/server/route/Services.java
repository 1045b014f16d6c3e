package dev.plumb.server.route;

import dev.plumb.api.config.Home;
import dev.plumb.server.application.AppContent;
import dev.plumb.server.application.AppEditor;
import dev.plumb.server.application.AppFacts;
import dev.plumb.server.application.AppGuard;
import dev.plumb.server.application.AppLogs;
import dev.plumb.server.application.AppOperations;
import dev.plumb.server.application.AppResources;
import dev.plumb.server.application.ApplicationSets;
import dev.plumb.server.application.Applications;
import dev.plumb.server.auth.Sessions;
import dev.plumb.server.call.Streams;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.setup.Accounts;
import dev.plumb.server.setup.ClusterRegistry;
import dev.plumb.server.setup.Projects;
import dev.plumb.server.setup.RepositoryContents;
import dev.plumb.server.setup.RepositoryRegistry;
import dev.plumb.server.setup.ServerFacts;
import dev.plumb.server.sso.SingleSignOn;
import java.time.Clock;

/** Everything that a caller can ask for, one instance each. REST and gRPC share them. */
public record Services(
        Sessions sessions,
        SingleSignOn signOn,
        Streams streams,
        Applications applications,
        AppEditor editor,
        AppOperations operations,
        AppContent content,
        AppFacts facts,
        AppResources resources,
        AppLogs logs,
        ApplicationSets sets,
        Projects projects,
        RepositoryRegistry repositories,
        RepositoryContents repositoryContents,
        ClusterRegistry clusters,
        Accounts accounts,
        ServerFacts server) {

    /** Starts no thread and reads nothing. */
    public static Services of(Backend backend, Permissions permissions, Clock clock) {
        Home home = backend.home();
        var signOn = new SingleSignOn(home::installation, clock);
        var sessions = new Sessions(home, signOn, clock);
        var guard = new AppGuard(home, permissions);
        var resources = new AppResources(guard, home.kube(), backend.inspector());
        var repositories = new RepositoryRegistry(home, permissions, backend.manifests());
        return new Services(
                sessions,
                signOn,
                new Streams(sessions),
                new Applications(guard, home.kube()),
                new AppEditor(guard, home.kube(), backend.inspector()),
                new AppOperations(guard, home.kube()),
                new AppContent(guard, backend.inspector()),
                new AppFacts(guard, backend.manifests()),
                resources,
                new AppLogs(guard, resources, backend.inspector()),
                new ApplicationSets(home, permissions, backend.sets()),
                new Projects(home, permissions),
                repositories,
                new RepositoryContents(repositories, permissions, backend.manifests()),
                new ClusterRegistry(home, permissions, backend.inspector()),
                new Accounts(home, permissions, sessions),
                new ServerFacts(home, permissions, backend.version()));
    }
}

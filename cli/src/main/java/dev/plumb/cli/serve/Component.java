package dev.plumb.cli.serve;

import java.util.Locale;
import java.util.Set;

/** The parts of Plumb that can run as processes of their own. */
public enum Component {
    APP_CONTROLLER,
    REPO_SERVER,
    API_SERVER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A repo-server beside a controller answers its own process only. */
    static boolean servesRepoPort(Set<Component> running) {
        return running.contains(REPO_SERVER) && !running.contains(APP_CONTROLLER);
    }
}

package dev.plumb.cli.serve;

import java.util.Locale;

/** The parts of Plumb that can run as processes of their own. */
public enum Component {
    APP_CONTROLLER,
    REPO_SERVER,
    API_SERVER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

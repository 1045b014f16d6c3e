package dev.plumb.cli.notify;

import picocli.CommandLine.Command;

/** The group of notification commands. */
@Command(name = "notify", description = "Try out notifications.", subcommands = NotifyTestCommand.class)
final class NotifyCommand {}

package dev.plumb.cli.webservice;

import picocli.CommandLine.Command;

@Command(name = "webservice", description = "Work with WebServices.", subcommands = ReconcileCommand.class)
final class WebServiceCommand {}

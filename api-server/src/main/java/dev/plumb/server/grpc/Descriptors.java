package dev.plumb.server.grpc;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MessageOptions;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import dev.plumb.server.schema.Schema;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The schema as protobuf describes itself: one file of messages, and one file for each service. */
final class Descriptors {
    static final String PACKAGE = "plumb";
    static final String MESSAGES = "plumb.proto";

    private Descriptors() {}

    /** By file name. A service's file is named after it. */
    static Map<String, FileDescriptorProto> of(Schema schema, Predicate<String> isStream) {
        FileDescriptorProto.Builder messages =
                FileDescriptorProto.newBuilder().setName(MESSAGES).setPackage(PACKAGE);
        schema.messages().values().forEach(message -> messages.addMessageType(describe(message)));
        Map<String, FileDescriptorProto> files = new TreeMap<>(Map.of(MESSAGES, messages.build()));
        schema.methods().values().stream()
                .collect(Collectors.groupingBy(Schema.Method::service))
                .forEach((name, methods) -> {
                    int dot = name.lastIndexOf('.');
                    ServiceDescriptorProto.Builder service =
                            ServiceDescriptorProto.newBuilder().setName(name.substring(dot + 1));
                    methods.forEach(method -> service.addMethodBuilder()
                            .setName(method.name())
                            .setInputType(qualified(method.request()))
                            .setOutputType(qualified(method.reply()))
                            .setClientStreaming(method.uploads())
                            .setServerStreaming(isStream.test(name + "/" + method.name())));
                    files.put(
                            name + ".proto",
                            FileDescriptorProto.newBuilder()
                                    .setName(name + ".proto")
                                    .setPackage(name.substring(0, dot))
                                    .addDependency(MESSAGES)
                                    .addService(service)
                                    .build());
                });
        return files;
    }

    private static DescriptorProto.Builder describe(Schema.Message message) {
        DescriptorProto.Builder type = DescriptorProto.newBuilder().setName(message.name());
        for (Schema.Member member : message.members()) {
            boolean many = member.shape() == Schema.Shape.LIST || member.shape() == Schema.Shape.MAP;
            FieldDescriptorProto.Builder field = type.addFieldBuilder()
                    .setName(member.name())
                    .setNumber(member.number())
                    .setLabel(
                            many
                                    ? FieldDescriptorProto.Label.LABEL_REPEATED
                                    : FieldDescriptorProto.Label.LABEL_OPTIONAL)
                    .setType(FieldDescriptorProto.Type.TYPE_MESSAGE);
            if (member.shape() == Schema.Shape.MAP) {
                Schema.Message entry = Transcoder.entryOf(member);
                type.addNestedType(
                        describe(entry).setOptions(MessageOptions.newBuilder().setMapEntry(true)));
                field.setTypeName(qualified(message.name() + "." + entry.name()));
            } else if (member.isScalar()) {
                field.setType(FieldDescriptorProto.Type.valueOf(
                        "TYPE_" + member.type().toUpperCase(Locale.ROOT)));
            } else {
                field.setTypeName(qualified(member.type()));
            }
        }
        return type;
    }

    private static String qualified(String message) {
        return "." + PACKAGE + "." + message;
    }
}

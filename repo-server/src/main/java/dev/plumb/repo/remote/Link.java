package dev.plumb.repo.remote;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One connection, over which either side calls the other, any number of calls at a time.
 *
 * <p>A frame is a length and that many bytes of JSON. Calls arrive in the order in which they were made. An empty frame
 * says that an idle side is still there. When the connection fails, so does every call that awaits its reply.
 */
final class Link implements AutoCloseable {
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);
    private static final Duration SILENCE = Duration.ofSeconds(35);
    private static final int LARGEST_FRAME = 300_000_000;

    /** Starts on a call. It runs on the reading thread, so it must not block. */
    interface Handler {
        CompletableFuture<JsonNode> handle(Link link, Wire.Method method, JsonNode body);
    }

    /** Connects and shakes hands, on the link's own thread. */
    interface Opener {
        Socket open() throws IOException;
    }

    /** A call if it has a method, and otherwise the reply to the call with its id. */
    record Frame(
            long id,
            Wire.@Nullable Method method,
            JsonNode body,
            @Nullable Problem problem) {}

    private final Handler handler;
    private final Executor deliveries;
    private final Function<Exception, ProblemException> explain;
    private final BlockingQueue<Frame> outbox = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<JsonNode>> awaited = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private final CompletableFuture<ProblemException> ended = new CompletableFuture<>();

    Link(Handler handler, Executor deliveries, Function<Exception, ProblemException> explain) {
        this.handler = handler;
        this.deliveries = deliveries;
        this.explain = explain;
    }

    void start(Opener opener) {
        start(opener, SILENCE);
    }

    /** @param silence how long the other side may send nothing before it counts as gone */
    void start(Opener opener, Duration silence) {
        spawn("repo-link-reader", () -> {
            try (Socket socket = opener.open()) {
                socket.setTcpNoDelay(true);
                Thread writer = spawn("repo-link-writer", () -> writeAll(socket));
                var unused = ended.thenRun(writer::interrupt);
                readAll(socket, silence);
                // Closing a TLS socket would otherwise wait for a write that the other side may never take.
                socket.setSoLinger(true, 0);
            } catch (IOException | RuntimeException e) {
                end(e);
            } finally {
                close();
            }
        });
    }

    /** Completes, with the reason, once the link can no longer be used. */
    CompletableFuture<ProblemException> ended() {
        return ended;
    }

    @CanIgnoreReturnValue
    CompletableFuture<JsonNode> call(Wire.Method method, Record body) {
        long id = lastId.incrementAndGet();
        CompletableFuture<JsonNode> reply = new CompletableFuture<>();
        awaited.put(id, reply);
        var unused = reply.whenComplete((value, failure) -> awaited.remove(id));
        outbox.add(new Frame(id, method, Binder.write(body), null));
        if (ended.isDone()) {
            reply.completeExceptionally(ended.join());
        }
        return reply;
    }

    @Override
    public void close() {
        end(new IOException("the connection was closed"));
    }

    private void end(Exception cause) {
        if (ended.complete(explain.apply(cause))) {
            awaited.values().forEach(reply -> reply.completeExceptionally(ended.join()));
        }
    }

    /** Ends the link before it returns, so that no call has to wait until the socket is closed. */
    private void readAll(Socket socket, Duration silence) {
        try {
            socket.setSoTimeout((int) silence.toMillis());
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            while (!ended.isDone()) {
                int length = in.readInt();
                if (length < 0 || length > LARGEST_FRAME) {
                    throw new IOException("a message of " + length + " bytes was announced");
                } else if (length > 0) {
                    receive(Binder.read(Json.parse(in.readNBytes(length)), Frame.class));
                }
            }
        } catch (SocketTimeoutException e) {
            end(new IOException("it has been silent for " + silence.toSeconds() + " s", e));
        } catch (IOException | RuntimeException e) {
            end(e);
        }
    }

    private void receive(Frame frame) {
        Wire.Method method = frame.method();
        if (method != null) {
            var unused = handler.handle(this, method, frame.body())
                    .whenComplete((reply, failure) -> outbox.add(
                            failure == null
                                    ? new Frame(frame.id(), null, reply, null)
                                    : new Frame(frame.id(), null, Json.object(), Problem.of(failure))));
            return;
        }
        CompletableFuture<JsonNode> reply = awaited.get(frame.id());
        Problem problem = frame.problem();
        if (reply != null) {
            deliveries.execute(
                    problem == null
                            ? () -> reply.complete(frame.body())
                            : () -> reply.completeExceptionally(new ProblemException(problem)));
        }
    }

    private void writeAll(Socket socket) {
        try (socket) {
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 16 << 10));
            while (!ended.isDone()) {
                Frame frame = outbox.poll(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
                byte[] bytes = frame == null ? new byte[0] : Json.bytes(Binder.write(frame));
                out.writeInt(bytes.length);
                out.write(bytes);
                if (outbox.isEmpty()) {
                    out.flush();
                }
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            end(e);
        } finally {
            close();
        }
    }

    @CanIgnoreReturnValue
    static Thread spawn(String name, Runnable work) {
        Thread thread = daemon(work);
        thread.setName(name);
        thread.start();
        return thread;
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "repo-link");
        thread.setDaemon(true);
        return thread;
    }
}

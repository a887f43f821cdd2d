package io.keydesk.api.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.keydesk.api.http.databricks.DatabricksClient;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.settings.Settings;
import io.keydesk.table.TableLister;
import io.keydesk.table.state.TableEntry;
import io.keydesk.table.state.TableState;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.util.StreamUtils;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes the answers to a get and a list of tables. Turning columns into JSON is most of their cost, so each table's
 * JSON is kept for as long as the cache keeps its state.
 */
@Component
class TableResponseWriter {
    private static final byte[] LIST_START = "{\"tables\":[".getBytes(UTF_8);
    private static final int BUFFER_BYTES = 64 << 10;

    /** A cache entry is taken to cost this much beyond its JSON. */
    private static final int OVERHEAD_BYTES = 500;

    /** A list writes a wider table straight to its client, and does not keep its JSON. */
    private static final int MAX_COLUMNS_KEPT = 1000;

    @SuppressWarnings(
            "ArrayRecordComponent") // The record is never compared, and its purpose is to save a copy for each answer.
    private record Rendered(ObjectEntry entry, ClientDialect dialect, byte[] json) {
        /** Names are equal whatever their letter case, and a rename may change only that. */
        boolean shows(ObjectEntry other, ClientDialect otherDialect) {
            return (hasTheVeryObjectOf(other) || entry.securable().equals(other.securable()))
                    && entry.address().isSpelledLike(other.address())
                    && Objects.equals(entry.owner(), other.owner())
                    && dialect.equals(otherDialect);
        }

        @SuppressWarnings("ReferenceEquality")
        boolean hasTheVeryObjectOf(ObjectEntry other) {
            return entry.securable() == other.securable();
        }
    }

    /** Weak keys are compared by identity, so an entry lives only as long as the very state that it was made from. */
    private final Cache<TableState, Rendered> rendered;

    private final JsonMapper json;
    private final DatabricksAnswers databricks;

    TableResponseWriter(JsonMapper json, DatabricksAnswers databricks, Settings settings) {
        this.json = json;
        this.databricks = databricks;
        this.rendered = Caffeine.newBuilder()
                .weakKeys()
                .executor(Runnable::run)
                .maximumWeight(settings.cacheBytes() / 4)
                .<TableState, Rendered>weigher((state, kept) -> OVERHEAD_BYTES + kept.json().length)
                .build();
    }

    void write(TableEntry table, ClientDialect dialect, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        byte[] body = DatabricksClient.sent(request)
                ? json.writeValueAsBytes(databricks.rewrite(InfoMapper.table(table, dialect), request))
                : render(table, dialect);
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    void write(
            TableLister.StreamedPage page,
            ClientDialect dialect,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        boolean forDatabricks = DatabricksClient.sent(request);
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setBufferSize(BUFFER_BYTES);
        OutputStream out = response.getOutputStream();
        out.write(LIST_START);
        AtomicBoolean first = new AtomicBoolean(true);
        String nextToken = page.sendTo(table -> {
            if (!first.getAndSet(false)) {
                out.write(',');
            }
            if (forDatabricks) {
                json.writeValue(
                        StreamUtils.nonClosing(out), databricks.rewrite(InfoMapper.table(table, dialect), request));
            } else if (table.state().columns().size() > MAX_COLUMNS_KEPT) {
                json.writeValue(StreamUtils.nonClosing(out), InfoMapper.table(table, dialect));
            } else {
                out.write(render(table, dialect));
            }
        });
        out.write(("],\"next_page_token\":" + json.writeValueAsString(nextToken) + "}").getBytes(UTF_8));
    }

    private byte[] render(TableEntry table, ClientDialect dialect) {
        Rendered known = rendered.getIfPresent(table.state());
        if (known == null || !known.shows(table.entry(), dialect)) {
            known = new Rendered(table.entry(), dialect, json.writeValueAsBytes(InfoMapper.table(table, dialect)));
            rendered.put(table.state(), known);
        } else if (!known.hasTheVeryObjectOf(table.entry())) {
            // A get and a list each have their own copy of the object, and it is slow to compare one with the other.
            rendered.put(table.state(), new Rendered(table.entry(), dialect, known.json()));
        }
        return known.json();
    }
}

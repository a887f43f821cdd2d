package io.keydesk.search;

import static io.keydesk.rig.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.rig.Api;
import io.keydesk.rig.DeltaTable;
import io.keydesk.rig.Group;
import io.keydesk.rig.Reply;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SearchTest extends ServerTest {
    private final String schema = admin.newSchema();
    private final String word = "w" + UUID.randomUUID().toString().substring(0, 8);

    private static Reply search(Api caller, String text) {
        return caller.get(Api.OWN + "/search?q=" + Api.encode(text));
    }

    private List<String> names(Api caller, String text) {
        return search(caller, text).each("results", "securable").stream()
                .map(name -> name.replace(schema + ".", "").replace(word, "*"))
                .toList();
    }

    @Test
    void theBestMatchComesFirst() {
        admin.createTable(schema + ".owned").ok();
        admin.patch(
                        "/tables/" + schema + ".owned",
                        json("owner", site.register(word + "@example.com").name()))
                .ok();
        admin.createIn("/volumes", schema + ".noted", "volume_type", "MANAGED", "comment", "Über " + word + "\0")
                .ok();
        admin.createTable(schema + ".columned", "columns", List.of(Api.column("the_" + word, "int")))
                .ok();
        Stream.of("old_" + word, word + "_2024", word)
                .forEach(name -> admin.createTable(schema + "." + name).ok());

        assertThat(names(admin, word.toUpperCase(Locale.ROOT)))
                .containsExactly("*", "*_2024", "old_*", "columned", "noted", "owned");
        assertThat(search(admin, word).each("results", "matched"))
                .containsExactly("name", "name", "name", "column", "comment", "owner");
        assertThat(search(admin, " üBER  " + word).each("results", "comment")).containsExactly("Über " + word + "\0");
        assertThat(names(admin, schema + "." + word)).containsExactly("*", "*_2024");
        assertThat(names(admin, "elsewhere." + word)).isEmpty();
        search(admin, " ").refused(400, "q must");
    }

    @Test
    void percentAndUnderscoreAreText() {
        Stream.of("_x", "ax", "%x", "\\x")
                .forEach(end -> admin.createTable(schema + "." + word + end).ok());

        Stream.of("_", "%", "\\")
                .forEach(sign -> assertThat(names(admin, word + sign)).containsExactly("*" + sign + "x"));
    }

    @Test
    void accessFiltersBeforePaging() {
        Api user = site.newUser();
        IntStream.range(10, 40)
                .forEach(i -> admin.createTable(schema + "." + word + i).ok());
        Stream.of(25, 37, 39).forEach(i -> admin.grant("table", schema + "." + word + i, user, "SELECT"));
        assertThat(names(user, word)).isEmpty();

        admin.letUse(schema, user);
        String path = Api.OWN + "/search?max_results=2&q=" + word;
        assertThat(user.get(path).each("results", "securable")).hasSize(2);
        assertThat(pages(user, path, "results", "securable"))
                .map(name -> name.substring(name.length() - 2))
                .containsExactly("25", "37", "39");
        admin.revoke("table", schema + "." + word + 25, user, "SELECT");
        assertThat(user.get(path).ok().hasNonNull("next_page_token")).isFalse();
        admin.grant("catalog", schema.replace(".taxi", ""), user, "BROWSE");
        assertThat(pages(user, path, "results", "securable")).hasSize(30).doesNotHaveDuplicates();
    }

    @Test
    void theNextSearchSeesEveryKindOfChange() {
        DeltaTable table = DeltaTable.create(admin, schema + ".t");
        assertThat(names(admin, word)).isEmpty();

        table.update(
                        admin,
                        DeltaTable.commit(1),
                        json("action", "set-columns", "columns", DeltaTable.struct(DeltaTable.field(word, "long"))))
                .ok();
        assertThat(names(admin, word)).containsExactly("t");
        admin.patch("/tables/" + schema + ".t", json("new_name", word + "a", "comment", word + "b"))
                .ok();
        assertThat(names(admin, word + "a " + word + "b")).containsExactly("*a");
        admin.delete("/tables/" + schema + "." + word + "a").expect(200);
        assertThat(names(admin, word)).isEmpty();
        admin.post(Api.OWN + "/trash/" + table.id() + "/restore", json("new_name", word + "c"))
                .ok();
        assertThat(names(admin, word + "c")).containsExactly("*c");

        Group owners = Group.create(admin);
        admin.patch("/tables/" + schema + "." + word + "c", json("owner", owners.name()))
                .ok();
        assertThat(names(admin, owners.name())).containsExactly("*c");
        admin.scim(owners.path(), "op", "replace", "path", "displayName", "value", word + "d")
                .ok();
        assertThat(names(admin, word + "d")).containsExactly("*c");
        admin.delete(owners.path());
        assertThat(names(admin, word + "d")).isEmpty();
    }

    @Test
    void anIndexThatAFailoverHasUndoneIsReadAgain() {
        String lost = id(admin.createTable(schema + ".lost"));
        assertThat(names(admin, schema + ".lost")).containsExactly("lost");
        sql().update(
                        "update search_text set version = version - 1, comment = ? where id = ?",
                        word,
                        UUID.fromString(lost));

        admin.createTable(schema + ".next").ok();
        assertThat(names(admin, word)).containsExactly("lost");
    }
}

package io.keydesk.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.core.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignatureFileTest {
    private final Random random = new Random(23);

    private String text(int maxLength) {
        return random.ints(1 + random.nextInt(maxLength), 0, 9)
                .mapToObj(index -> String.valueOf("abcde_1é名".charAt(index)))
                .collect(joining());
    }

    /** A bound that is too good only costs time. One that is too bad, or a block that is missed, would lose a result. */
    @Test
    void everyMatchLiesInACandidateBlockAndRanksNoBetterThanItsBound() {
        List<UUID> parents = Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()))
                .limit(300)
                .toList();
        SignatureFile file = new SignatureFile();
        List<SearchIndex.Item> items = IntStream.range(0, 2500)
                .mapToObj(number -> new SearchIndex.Item(
                        new UUID(0, number),
                        parents.get(number / 10),
                        Kind.TABLE,
                        text(7),
                        text(6),
                        "\n" + text(5) + "\n" + text(5) + "\n",
                        text(3),
                        text(2)))
                .toList();
        items.forEach(file::add);
        int matches = 0;
        for (int query = 0; query < 400; query++) {
            SearchTerms terms =
                    new SearchTerms((query % 5 == 0 ? "taxi." : "") + text(5) + (query % 3 == 0 ? " " + text(2) : ""));
            UUID parentId = query % 7 == 0 ? parents.get(random.nextInt(250)) : null;
            Map<UUID, BlockFinder.Candidate> bounds = new HashMap<>();
            new BlockFinder(terms, parentId)
                    .in(file)
                    .forEach(block -> block.segment().idsIn(block.block()).forEach(id -> bounds.put(id, block)));
            for (SearchIndex.Item item : items) {
                if (terms.rank(item) != SearchTerms.NO_MATCH
                        && (parentId == null || parentId.equals(item.parentId()))) {
                    matches++;
                    BlockFinder.Candidate bound = bounds.get(item.id());
                    assertThat(bound != null
                                    && bound.rank() <= terms.rank(item)
                                    && SignatureFile.NAME_ORDER.compare(bound.name(), item.name()) <= 0)
                            .as(() -> terms + " in " + item)
                            .isTrue();
                }
            }
        }
        assertThat(matches).isGreaterThan(10_000);
        assertThat(new BlockFinder(new SearchTerms("nowhere"), null).in(file)).isEmpty();
    }
}

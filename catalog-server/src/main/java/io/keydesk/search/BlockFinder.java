package io.keydesk.search;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blocks of a {@link SignatureFile} that may hold all words of a query, each with the best place that a match in it
 * could take.
 */
final class BlockFinder {
    /** No object of the block ranks better than this, and none that ranks as well has a name that comes before this one. */
    record Candidate(int rank, String name, SignatureFile.Segment segment, int block) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            return rank != other.rank
                    ? Integer.compare(rank, other.rank)
                    : SignatureFile.NAME_ORDER.compare(name, other.name);
        }
    }

    /** The bits that a block must have for a word to occur in one way. */
    @SuppressWarnings("ArrayRecordComponent") // The record is never compared.
    private record Way(int rank, int[] bits) {}

    /** For each word, this has its ways from the best to the worst. */
    private final List<List<Way>> words = new ArrayList<>();

    private final int[] wholeNameLengths;
    private final int[] parentBits;

    /** @param parentId null to look everywhere */
    BlockFinder(SearchTerms terms, @Nullable UUID parentId) {
        this.parentBits = parentId == null ? new int[0] : SignatureFile.bitsOf(parentId);
        String edge = SignatureFile.EDGE;
        for (SearchTerms.Word word : terms.words()) {
            words.add(List.of(
                    way(SearchTerms.Hit.WHOLE_NAME, SignatureFile.Field.NAME, edge + word.tail() + edge),
                    way(SearchTerms.Hit.START_OF_NAME, SignatureFile.Field.NAME, edge + word.tail()),
                    way(SearchTerms.Hit.IN_NAME, SignatureFile.Field.NAME, word.tail()),
                    way(SearchTerms.Hit.WHOLE_COLUMN, SignatureFile.Field.OTHER, word.asColumn()),
                    way(SearchTerms.Hit.IN_COLUMN, SignatureFile.Field.OTHER, word.text())));
        }
        this.wholeNameLengths =
                terms.words().stream().mapToInt(word -> word.tail().length()).toArray();
    }

    private static Way way(SearchTerms.Hit hit, SignatureFile.Field field, String text) {
        return new Way(hit.rank, SignatureFile.bitsOf(field, text));
    }

    /** Returns the candidates, of which the best comes out first. */
    Queue<Candidate> in(SignatureFile signatures) {
        List<Candidate> found = new ArrayList<>();
        for (SignatureFile.Segment segment : signatures.segments()) {
            long blocks = segment.having(segment.allBlocks(), parentBits);
            for (List<Way> ways : words) {
                blocks = segment.having(
                                blocks, ways.get(SearchTerms.Hit.IN_NAME.rank).bits())
                        | segment.having(
                                blocks, ways.get(SearchTerms.Hit.IN_COLUMN.rank).bits());
            }
            for (; blocks != 0; blocks &= blocks - 1) {
                int block = Long.numberOfTrailingZeros(blocks);
                found.add(new Candidate(bestRank(segment, block), segment.firstNameIn(block), segment, block));
            }
        }
        return new PriorityQueue<>(found);
    }

    private int bestRank(SignatureFile.Segment segment, int block) {
        int sum = 0;
        for (int word = 0; word < words.size(); word++) {
            List<Way> ways = words.get(word);
            int way = segment.firstNameIn(block).length() > wholeNameLengths[word] ? 1 : 0;
            while (way < ways.size() - 1
                    && segment.having(1L << block, ways.get(way).bits()) == 0) {
                way++;
            }
            sum += ways.get(way).rank();
        }
        return sum;
    }
}

package io.keydesk.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Tells which objects may hold a piece of text, in about 50 bytes an object and without any of their words.
 *
 * <p>Objects are put into blocks as they come. A block's signature has a bit set for each gram, a run of up to three characters, that
 * any of its objects holds. A block can hold a word only if it has the bits of all the word's grams. The signatures of 64 blocks are
 * stored bit by bit side by side, so one AND tests a gram for all of them.
 *
 * <p>Nothing is ever removed. An object that changes is added again, and its earlier entry only makes a block a candidate in vain.
 */
final class SignatureFile {
    private static final int OBJECTS_PER_BLOCK = 32;
    private static final int BLOCKS_PER_SEGMENT = Long.SIZE;
    private static final int OBJECTS_PER_SEGMENT = OBJECTS_PER_BLOCK * BLOCKS_PER_SEGMENT;
    private static final int BITS_PER_HASH = 13;
    private static final int GOLDEN_RATIO = 0x9E3779B1;

    /** The grams of a name are kept apart from those of other text, since a match in a name ranks higher. */
    enum Field {
        NAME(1),
        OTHER(2);

        private final int shortestGram;

        Field(int shortestGram) {
            this.shortestGram = shortestGram;
        }
    }

    /** This stands before a name's first character and after its last. No word holds it. */
    static final String EDGE = "\n";

    /** Of two names that rank alike, the shorter is the closer match. */
    static final Comparator<String> NAME_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    /** The signatures and ids of 64 blocks. */
    static final class Segment {
        private final long[] blocksByBit = new long[1 << BITS_PER_HASH];
        private final long[] ids = new long[2 * OBJECTS_PER_SEGMENT];
        private final String[] firstNames = new String[BLOCKS_PER_SEGMENT];
        private int size;

        /** Returns a bit for each block that has an object. */
        long allBlocks() {
            return -1L >>> (BLOCKS_PER_SEGMENT - 1 - (size - 1) / OBJECTS_PER_BLOCK);
        }

        /** Returns those of the blocks that have all of these bits. */
        long having(long blocks, int[] bits) {
            long left = blocks;
            for (int index = 0; index < bits.length && left != 0; index++) {
                left &= blocksByBit[bits[index]];
            }
            return left;
        }

        /** Returns the block's name that comes first in {@link #NAME_ORDER}. */
        String firstNameIn(int block) {
            return firstNames[block];
        }

        List<UUID> idsIn(int block) {
            List<UUID> found = new ArrayList<>(OBJECTS_PER_BLOCK);
            for (int slot = block * OBJECTS_PER_BLOCK; slot < Math.min(size, (block + 1) * OBJECTS_PER_BLOCK); slot++) {
                found.add(new UUID(ids[2 * slot], ids[2 * slot + 1]));
            }
            return found;
        }

        private void add(SearchIndex.Item item) {
            int block = size / OBJECTS_PER_BLOCK;
            IntConsumer set = bit -> blocksByBit[bit] |= 1L << block;
            forEachGram(Field.NAME, EDGE + item.name() + EDGE, set);
            for (String text : List.of(item.columns(), item.tags(), item.comment(), item.owner())) {
                forEachGram(Field.OTHER, text, set);
            }
            Arrays.stream(bitsOf(item.parentId())).forEach(set);
            if (size % OBJECTS_PER_BLOCK == 0 || NAME_ORDER.compare(item.name(), firstNames[block]) < 0) {
                firstNames[block] = item.name();
            }
            ids[2 * size] = item.id().getMostSignificantBits();
            ids[2 * size + 1] = item.id().getLeastSignificantBits();
            size++;
        }
    }

    private final List<Segment> segments = new ArrayList<>();
    private int entries;

    void add(SearchIndex.Item item) {
        if (entries++ % OBJECTS_PER_SEGMENT == 0) {
            segments.add(new Segment());
        }
        segments.get(segments.size() - 1).add(item);
    }

    /** Counts each time that an object was added. */
    int entries() {
        return entries;
    }

    List<Segment> segments() {
        return segments;
    }

    /** Returns the bits of every block that holds this text in this field. */
    static int[] bitsOf(Field field, String text) {
        IntStream.Builder bits = IntStream.builder();
        forEachGram(field, text, Math.max(field.shortestGram, Math.min(3, text.length())), bits);
        return bits.build().toArray();
    }

    /** Returns the bits of every block that has a child of this object. */
    static int[] bitsOf(UUID parentId) {
        return IntStream.range(0, 3)
                .map(part -> (int) (parentId.getLeastSignificantBits() >>> (part * BITS_PER_HASH))
                        & ((1 << BITS_PER_HASH) - 1))
                .toArray();
    }

    private static void forEachGram(Field field, String text, IntConsumer bits) {
        forEachGram(field, text, field.shortestGram, bits);
    }

    private static void forEachGram(Field field, String text, int shortest, IntConsumer bits) {
        for (int start = 0; start < text.length(); start++) {
            int hash = field.shortestGram;
            for (int length = 1; length <= 3 && start + length <= text.length(); length++) {
                hash = (Integer.rotateLeft(hash, 15) + text.charAt(start + length - 1)) * GOLDEN_RATIO;
                if (length >= shortest) {
                    bits.accept(hash >>> (Integer.SIZE - BITS_PER_HASH));
                }
            }
        }
    }
}

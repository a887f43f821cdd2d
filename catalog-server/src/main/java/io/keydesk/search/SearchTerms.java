package io.keydesk.search;

import static java.util.stream.Collectors.joining;

import io.keydesk.core.Address;
import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.core.TextLimits;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words of a query. Every word must occur somewhere in an object, and no character is special. */
final class SearchTerms {
    static final int NO_MATCH = Integer.MAX_VALUE;
    private static final int MAX_LENGTH = 1000;
    private static final int MAX_WORDS = 10;
    private static final int MAX_COLUMNS_NAMED = 5;

    /** Where a word occurs in an object, from the best place to the worst. */
    enum Hit {
        WHOLE_NAME(0, "name"),
        START_OF_NAME(1, "name"),
        IN_NAME(2, "name"),
        WHOLE_COLUMN(3, "column"),
        IN_COLUMN(4, "column"),
        IN_TAG(5, "tag"),
        IN_COMMENT(6, "comment"),
        IN_OWNER(7, "owner");

        final int rank;
        final String field;

        Hit(int rank, String field) {
            this.rank = rank;
            this.field = field;
        }
    }

    /**
     * One folded word of the query.
     *
     * @param tail what follows its last period, which is an object's own name if the word is a full name
     * @param asColumn the word as the index holds the whole name of a column
     */
    record Word(String text, String tail, String asColumn) {
        static Word of(String text) {
            String tail = text.endsWith(".") ? text : text.substring(text.lastIndexOf('.') + 1);
            return new Word(text, tail, "\n" + text + "\n");
        }

        boolean isQualified() {
            return tail.length() < text.length();
        }
    }

    private final Word[] words;

    SearchTerms(String query) {
        TextLimits.checkLabel("q", query);
        this.words = Stream.of(Name.fold(query).split("[\\s\\h]+", -1))
                .filter(word -> !word.isEmpty())
                .distinct()
                .map(Word::of)
                .toArray(Word[]::new);
        if (words.length == 0 || words.length > MAX_WORDS || query.length() > MAX_LENGTH) {
            throw Failure.invalid("q must hold from 1 to 10 words, and at most 1,000 characters.");
        }
    }

    List<Word> words() {
        return List.of(words);
    }

    /**
     * Returns the item's rank, where lower is better, or {@link #NO_MATCH}. The index lacks full names, so a qualified
     * word matches here if its tail does, and {@link #confirm} checks the rest of it.
     */
    int rank(SearchIndex.Item item) {
        int sum = 0;
        for (Word word : words) {
            Hit hit = hit(word, item, null);
            if (hit == null) {
                return NO_MATCH;
            }
            sum += hit.rank;
        }
        return sum;
    }

    /**
     * Matches the words again with the object's full name. It returns the best hit of any word, or nothing if a word
     * has none.
     */
    Optional<Hit> confirm(SearchIndex.Item item, Address parent) {
        Hit best = null;
        for (Word word : words) {
            Hit hit = hit(word, item, word.isQualified() ? fullName(item, parent) : null);
            if (hit == null) {
                return Optional.empty();
            }
            best = best == null || hit.rank < best.rank ? hit : best;
        }
        return Optional.ofNullable(best);
    }

    private static String fullName(SearchIndex.Item item, Address parent) {
        return (parent.parts().isEmpty() ? "" : Name.fold(parent + ".")) + item.name();
    }

    /** Returns the item's first few columns whose names hold one of the words. */
    List<String> matchingColumns(SearchIndex.Item item) {
        List<String> found = Stream.of(words)
                .map(Word::text)
                .filter(item.columns()::contains)
                .toList();
        if (found.isEmpty()) {
            return List.of();
        }
        return item.columns()
                .lines()
                .filter(column -> found.stream().anyMatch(column::contains))
                .limit(MAX_COLUMNS_NAMED)
                .toList();
    }

    /**
     * Returns the best place where the word occurs, or null if it does not occur.
     *
     * @param fullName null if the word has no qualifier, or if any qualifier is taken to match for now
     */
    private static @Nullable Hit hit(Word word, SearchIndex.Item item, @Nullable String fullName) {
        int at = item.name().indexOf(word.tail());
        if (at > 0 && !word.isQualified()) {
            return Hit.IN_NAME;
        }
        if (at == 0
                && (fullName == null
                        || fullName.endsWith(
                                word.text() + item.name().substring(word.tail().length())))) {
            return item.name().length() == word.tail().length() ? Hit.WHOLE_NAME : Hit.START_OF_NAME;
        }
        if (item.columns().contains(word.text())) {
            return item.columns().contains(word.asColumn()) ? Hit.WHOLE_COLUMN : Hit.IN_COLUMN;
        }
        if (item.tags().contains(word.text())) {
            return Hit.IN_TAG;
        }
        if (item.comment().contains(word.text())) {
            return Hit.IN_COMMENT;
        }
        return item.owner().contains(word.text()) ? Hit.IN_OWNER : null;
    }

    @Override
    public String toString() {
        return Stream.of(words).map(Word::text).collect(joining(" "));
    }
}

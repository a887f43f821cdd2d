package io.keydesk.policy;

import io.keydesk.core.TextLimits;
import io.keydesk.tag.Tag;
import io.keydesk.tag.TagKey;
import org.jspecify.annotations.Nullable;

/**
 * The tag that a policy looks for. It is stored as JSON.
 *
 * @param value null for any value
 */
public record TagTest(String key, @Nullable String value) {
    /** Reads {@code key} or {@code key=value}. */
    static TagTest parse(String field, String text) {
        TextLimits.checkLabel(field, text);
        String[] parts = text.split("=", 2);
        return new TagTest(new TagKey(parts[0].strip()).spelling(), parts.length == 1 ? null : parts[1].strip());
    }

    boolean matches(Tag tag) {
        return tag.key().equals(new TagKey(key))
                && (value == null || value.equalsIgnoreCase(tag.value().strip()));
    }

    @Override
    public String toString() {
        return value == null ? key : key + "=" + value;
    }
}

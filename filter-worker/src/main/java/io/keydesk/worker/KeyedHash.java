package io.keydesk.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.Base64;
import org.apache.spark.sql.api.java.UDF1;
import org.jspecify.annotations.Nullable;

/**
 * The mask HASH: HMAC-SHA256 of a value, as a value of the same type. It is a function and not a SQL expression, so that its key appears
 * in none of Spark's plans and logs.
 */
final class KeyedHash implements UDF1<Object, Object> {
    private static final long serialVersionUID = 1;

    private final byte[] key;
    private transient @Nullable HashFunction hmac;

    KeyedHash(String base64Key) {
        this.key = Base64.getDecoder().decode(base64Key);
    }

    /** A number is hashed as its decimal digits, and gives the first bytes of the digest. */
    @Override
    public @Nullable Object call(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (hmac == null) {
            hmac = Hashing.hmacSha256(key);
        }
        if (value instanceof byte[] bytes) {
            return hmac.hashBytes(bytes).asBytes();
        }
        HashCode digest = hmac.hashString(value.toString(), UTF_8);
        if (value instanceof Integer) {
            return digest.asInt();
        }
        return value instanceof Long ? digest.asLong() : digest.toString();
    }

    @Override
    public String toString() {
        return "keyed hash";
    }
}

package io.keydesk.lineage;

import io.keydesk.domain.Address;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Kind;
import io.keydesk.domain.StoragePath;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A dataset as OpenLineage names it. One that is neither a path nor a full name is some other system's. */
public record DatasetName(String namespace, String name) {
    /** A table of postgres://host is not ours, whatever it is called. */
    private static final Pattern MAY_BE_OURS =
            Pattern.compile("(?is)(?!.*://|bigquery$).*|(https?|keydesk|unitycatalog|iceberg|trino)://.*");

    Optional<StoragePath> path() {
        String url = name.matches("(?s)(\\w+://|file:/).*")
                ? name
                : namespace.matches("file(:/*(localhost)?)?")
                        ? (name.startsWith("/") ? name : "")
                        : namespace.replaceFirst("/$", "") + (name.startsWith("/") ? "" : "/") + name;
        return attempt(() -> StoragePath.parseLiteral(url));
    }

    Optional<Address> address() {
        return attempt(() -> Address.parse(Kind.TABLE, name))
                .filter(address -> MAY_BE_OURS.matcher(namespace).matches());
    }

    private static <T> Optional<T> attempt(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (Failure foreign) {
            return Optional.empty();
        }
    }
}

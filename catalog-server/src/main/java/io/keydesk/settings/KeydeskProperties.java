package io.keydesk.settings;

import static io.keydesk.settings.SettingChecks.checkRange;
import static io.keydesk.settings.SettingChecks.httpUrl;
import static io.keydesk.settings.SettingChecks.inOrder;
import static io.keydesk.settings.SettingChecks.nonBlank;
import static io.keydesk.settings.SettingChecks.parse;

import io.keydesk.core.Failure;
import io.keydesk.core.Name;
import io.keydesk.core.StoragePath;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code keydesk} as the operator wrote them, with one record for each group. Spring binds them. Each
 * record then checks its own values, and gives its part of the {@link Settings} that the rest of the server uses.
 *
 * <p>A null component is a setting that was not given. An empty value counts as not given, so that a flag can undo what
 * a file says. That is why a text has no {@code @DefaultValue}, and why a flag is a {@code Boolean}.
 *
 * <p>A numbered list of records is bound as a map from number to entry. Spring would take a whole {@code List} from one
 * source, but an operator may describe a store in a file and give its secret in the environment.
 */
@ConfigurationProperties(KeydeskProperties.PREFIX)
record KeydeskProperties(
        @Nullable String dataDir,
        @DefaultValue Auth auth,
        @DefaultValue StorageProperties storage,
        @DefaultValue Vending vending,
        @DefaultValue Audit audit,
        @DefaultValue Cache cache,
        @DefaultValue Trash trash,
        @DefaultValue Reconciliation reconciliation,
        @DefaultValue Conversion conversion,
        @DefaultValue Filtering filtering,
        @DefaultValue Changes changes,
        @DefaultValue Map<String, WebhookProperties> webhooks,
        @DefaultValue Console console) {
    static final String PREFIX = "keydesk";

    /** Checks every setting, and throws a {@link BadSetting} for the first that is wrong. */
    Settings checked(String defaultRegion) {
        Path folder =
                parse("keydesk.data-dir", nonBlank(dataDir).orElse("keydesk-data"), KeydeskProperties::dataFolder);
        Settings.Auth checkedAuth = auth.checked();
        return new Settings(
                folder,
                checkedAuth,
                storage.checked(folder, defaultRegion),
                vending.checkedTtl(),
                audit.checked(),
                trash.checked(reconciliation.checkedSafetyAge()),
                conversion.checkedRetention(),
                filtering.checked(),
                new Settings.Feed(changes.checkedRetention(), WebhookProperties.checked(webhooks)),
                cache.checkedBytes(),
                console.checked(checkedAuth.issuers()).orElse(null),
                console.checkedUrl().orElse(null));
    }

    private static Path dataFolder(String text) {
        if (text.contains(";")) {
            throw Failure.invalid("H2 cannot use a path that contains a semicolon.");
        }
        Path folder = absolute(text);
        // The default warehouse lies in this folder, so its name must be valid in a location.
        StoragePath.parse(folder.toString());
        return folder;
    }

    static Path absolute(String path) {
        return Path.of(path).toAbsolutePath().normalize();
    }

    /** An entry of a numbered list, such as {@code keydesk.storage.s3[0]}. */
    interface NumberedEntry {}

    record Auth(
            @DefaultValue Map<String, Issuer> issuers,
            @DefaultValue List<String> admins,
            @DefaultValue("false") Boolean autoProvision,
            @DefaultValue("24h") Duration tokenTtl) {
        Settings.Auth checked() {
            return new Settings.Auth(
                    checkedIssuers(),
                    checkedAdmins(),
                    autoProvision,
                    checkRange("keydesk.auth.token-ttl", tokenTtl, "1s", "90d"));
        }

        private List<Settings.Issuer> checkedIssuers() {
            if (issuers.isEmpty()) {
                throw Issuer.missingUrl("keydesk.auth.issuers[0]");
            }
            List<Settings.Issuer> checked = new ArrayList<>();
            inOrder("keydesk.auth.issuers", issuers)
                    .forEach((name, issuer) -> checked.add(issuer.checked(name, checked)));
            return List.copyOf(checked);
        }

        private List<Name> checkedAdmins() {
            String name = "keydesk.auth.admins";
            List<Name> checked = nonBlank(admins).stream()
                    .map(admin -> parse(name, admin, Name::ofPrincipal))
                    .distinct()
                    .toList();
            if (checked.isEmpty()) {
                throw new BadSetting(name, "is required: the principals that administer the metastore");
            }
            return checked;
        }
    }

    record Issuer(
            @Nullable String url,
            @DefaultValue List<String> audience,
            @Nullable String principalClaim,
            @Nullable String subjectClaim,
            @Nullable String groupsClaim,
            @DefaultValue List<String> scopes)
            implements NumberedEntry {
        /** A provider puts these claims into a token only for the scope profile. */
        private static final Set<String> PROFILE_CLAIMS = Set.of("preferred_username", "upn", "oid");

        Settings.Issuer checked(String name, List<Settings.Issuer> earlier) {
            String checkedUrl = httpUrl(name + ".url", url)
                    .orElseThrow(() -> missingUrl(name))
                    .toString();
            if (earlier.stream().anyMatch(other -> other.url().equals(checkedUrl))) {
                throw new BadSetting(name + ".url", "repeats an issuer: list it once, with all of its audiences");
            }
            List<String> audiences = nonBlank(audience);
            if (audiences.isEmpty()) {
                throw new BadSetting(name + ".audience", "is required: the aud claim of tokens meant for this server");
            }
            String subject = nonBlank(subjectClaim).orElse("sub");
            if (!subject.matches("[!-~]{1,200}")) {
                throw new BadSetting(name + ".subject-claim", "must be the name of one claim, such as oid");
            }
            return new Settings.Issuer(
                    checkedUrl,
                    audiences,
                    nonBlank(principalClaim).orElse(null),
                    subject,
                    nonBlank(groupsClaim).orElse("groups"),
                    checkedScopes());
        }

        private String checkedScopes() {
            if (!nonBlank(scopes).isEmpty()) {
                return String.join(" ", nonBlank(scopes));
            }
            boolean needsProfile = Stream.of(principalClaim, subjectClaim)
                    .flatMap(claim -> nonBlank(claim).stream())
                    .anyMatch(PROFILE_CLAIMS::contains);
            return needsProfile ? "openid profile email" : "openid email";
        }

        static BadSetting missingUrl(String name) {
            return new BadSetting(name + ".url", "is required: the URL of your OpenID Connect provider");
        }
    }

    record Vending(@DefaultValue("1h") Duration ttl) {
        Duration checkedTtl() {
            return checkRange("keydesk.vending.ttl", ttl, "15m", "12h");
        }
    }

    record Audit(
            @DefaultValue("365d") Duration retention,
            @Nullable String logFile) {
        Settings.Audit checked() {
            return new Settings.Audit(
                    checkRange("keydesk.audit.retention", retention, "1s", "36500d"),
                    nonBlank(logFile)
                            .map(text -> parse("keydesk.audit.log-file", text, Audit::logbackPath))
                            .orElse(null));
        }

        private static Path logbackPath(String text) {
            if (text.matches(".*[%()].*")) {
                throw Failure.invalid("Logback would read a percent sign or a parenthesis in it as a pattern.");
            }
            return Path.of(text);
        }
    }

    record Cache(@Nullable DataSize maxSize) {
        /** A larger cache makes for long pauses of the serial collector, so a site has to ask for it. */
        private static final DataSize MAX_DEFAULT = DataSize.ofMegabytes(256);

        long checkedBytes() {
            long heap = Runtime.getRuntime().maxMemory();
            long bytes = maxSize == null ? Math.min(heap / 4, MAX_DEFAULT.toBytes()) : maxSize.toBytes();
            DataSize limit = DataSize.ofBytes(heap / 3);
            if (bytes < 0 || bytes > limit.toBytes()) {
                throw new BadSetting(
                        "keydesk.cache.max-size",
                        "must be between 0 and a third of the Java heap, which is " + limit.toMegabytes() + "MB");
            }
            return bytes;
        }
    }

    record Trash(
            @DefaultValue("7d") Duration retention,
            @DefaultValue("1m") Duration sweepInterval) {
        Settings.Trash checked(Duration safetyAge) {
            return new Settings.Trash(
                    checkRange("keydesk.trash.retention", retention, "0s", "3650d"),
                    checkRange("keydesk.trash.sweep-interval", sweepInterval, "100ms", "1d"),
                    safetyAge);
        }
    }

    record Reconciliation(@DefaultValue("3d") Duration safetyAge) {
        Duration checkedSafetyAge() {
            return checkRange("keydesk.reconciliation.safety-age", safetyAge, "0s", "3650d");
        }
    }

    record Conversion(@DefaultValue("6h") Duration retention) {
        Duration checkedRetention() {
            return checkRange("keydesk.conversion.retention", retention, "1s", "30d");
        }
    }

    record Filtering(
            @DefaultValue("15m") Duration maxStaleness,
            @DefaultValue("7d") Duration idleTime,
            @DefaultValue("1m") Duration keepReplaced,
            @DefaultValue("1000") Integer maxCopies,
            @DefaultValue("1TB") DataSize maxSize) {
        private static final int MOST_COPIES = 10_000;

        Settings.Filtering checked() {
            if (maxCopies < 0 || maxCopies > MOST_COPIES) {
                throw new BadSetting("keydesk.filtering.max-copies", "must be between 0 and 10000");
            }
            if (maxSize.isNegative()) {
                throw new BadSetting("keydesk.filtering.max-size", "must not be negative");
            }
            return new Settings.Filtering(
                    checkRange("keydesk.filtering.max-staleness", maxStaleness, "0s", "365d"),
                    checkRange("keydesk.filtering.idle-time", idleTime, "1s", "365d"),
                    checkRange("keydesk.filtering.keep-replaced", keepReplaced, "0s", "1d"),
                    maxCopies,
                    maxSize.toBytes());
        }
    }

    record Changes(@DefaultValue("30d") Duration retention) {
        Duration checkedRetention() {
            return checkRange("keydesk.changes.retention", retention, "1s", "3650d");
        }
    }

    record Console(
            @Nullable String issuer,
            @Nullable String clientId,
            @Nullable String clientSecret,
            @Nullable String scopes,
            @Nullable String url) {
        /** The result is empty without a client id, which is the setting that turns the console on. */
        Optional<Settings.Console> checked(List<Settings.Issuer> issuers) {
            String checkedIssuer = nonBlank(issuer).orElse(issuers.get(0).url());
            Settings.Issuer provider = issuers.stream()
                    .filter(known -> known.url().equals(checkedIssuer))
                    .findFirst()
                    .orElseThrow(() ->
                            new BadSetting("keydesk.console.issuer", "must be the url of one of keydesk.auth.issuers"));
            String secret = nonBlank(clientSecret).orElse(null);
            String checkedScopes = nonBlank(scopes).orElse(provider.scopes());
            return nonBlank(clientId).map(id -> new Settings.Console(checkedIssuer, id, secret, checkedScopes));
        }

        Optional<String> checkedUrl() {
            return httpUrl("keydesk.console.url", url).map(Console::origin);
        }

        /** A final slash and the console's own path are dropped, because operators copy the address from a browser. */
        private static String origin(URI url) {
            String origin = url.toString().replaceFirst("/(ui/?)?$", "");
            if (!origin.matches("https?://[^/?#]+")) {
                throw new BadSetting(
                        "keydesk.console.url", "must have no path, as https://keydesk.example.com has none");
            }
            return origin;
        }

        /** Leaves out the secret, so that it cannot reach a log. */
        @Override
        public String toString() {
            return "Console[" + clientId + "]";
        }
    }
}

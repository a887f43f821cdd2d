package io.keydesk.api.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.keydesk.api.http.AuditMapper;
import io.keydesk.api.http.Parameters;
import io.keydesk.audit.AuditEntry;
import io.keydesk.authz.AccessType;
import io.keydesk.authz.Caller;
import io.keydesk.authz.Resolved;
import io.keydesk.authz.Restriction;
import io.keydesk.core.Address;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.PageRequest;
import io.keydesk.core.TextFormats;
import io.keydesk.core.TextLimits;
import io.keydesk.identity.Principal;
import io.keydesk.namespace.ObjectEntry;
import io.keydesk.object.Details;
import io.keydesk.storage.CredentialDetails;
import io.keydesk.storage.ExternalLocationDetails;
import io.keydesk.tag.TagTarget;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.web.csrf.CsrfToken;

/** Gives a page its request's parameters, and builds its links and formats its values. Templates know it as {@code ui}. */
public final class Ui {
    public static final String HOME = "/ui";
    public static final int PAGE_SIZE = 100;

    /** A form sends the id of the object that its page showed in this parameter. */
    public static final String OBJECT_ID = "object_id";

    private static final String CONFIRMED = "confirmed";
    private static final String FORM_STATE = "keydesk.form";
    private static final Pattern OWN_PAGE = Pattern.compile("/ui/?(?:[a-z][a-z/-]*+(?:\\.csv)?)?(?:\\?[!-~]*+)?");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final HttpServletRequest request;
    private final Supplier<Map<String, String[]>> parameters;

    public Ui(HttpServletRequest request) {
        this(request, request::getParameterMap);
    }

    private Ui(HttpServletRequest request, Supplier<Map<String, String[]>> parameters) {
        this.request = request;
        this.parameters = parameters;
    }

    /** An error page reads no parameter, because the error may be that they cannot be read. */
    public static Ui forErrorPage(HttpServletRequest request) {
        return new Ui(request, Map::of);
    }

    private Stream<String> values(String name) {
        return Stream.ofNullable(parameters.get().get(name)).flatMap(Stream::of);
    }

    /** Returns a parameter without surrounding white space, or the empty string if it is missing. */
    public String parameter(String name) {
        return values(name).findFirst().orElse("").strip();
    }

    public boolean has(String name, String value) {
        return values(name).anyMatch(value::equals);
    }

    public boolean isGiven(String name) {
        return parameters.get().containsKey(name);
    }

    /** Parses a field, and blames it for any refusal. An empty field gives null. */
    public <T> @Nullable T optional(String field, Function<String, T> parser) {
        return parameter(field).isEmpty() ? null : required(field, parser);
    }

    public <T> T required(String field, Function<String, T> parser) {
        if (parameter(field).isEmpty()) {
            throw new FieldFailure(field, "Fill in this field.");
        }
        return FieldFailure.blame(field, code -> code.status() < 500, () -> parser.apply(parameter(field)));
    }

    /** Parses the values of the boxes that are ticked. */
    public <T> Set<T> each(String field, Function<String, T> parser) {
        return FieldFailure.blame(
                field, code -> true, () -> values(field).map(parser).collect(Collectors.toSet()));
    }

    public @Nullable Instant optionalTime(String field) {
        return optional(field, text -> requireNonNull(Parameters.timeInUtc("The time", text)));
    }

    public @Nullable String optionalLabel(String field) {
        return optional(field, text -> {
            TextLimits.checkLabel("The text", text);
            return text;
        });
    }

    /** Returns free text as it was typed. A browser sends each line break as two characters, whatever the page had. */
    public String text(String field) {
        String text = values(field).findFirst().orElse("").replace("\r\n", "\n");
        return FieldFailure.blame(field, code -> true, () -> {
            TextLimits.check("The text", text);
            return text;
        });
    }

    List<Map.Entry<String, String>> allParams() {
        return parameters.get().entrySet().stream()
                .flatMap(
                        parameter -> Stream.of(parameter.getValue()).map(value -> Map.entry(parameter.getKey(), value)))
                .toList();
    }

    /** Returns the parameters that say what is wanted, without those that belong to one sending of a form. */
    List<Map.Entry<String, String>> params() {
        return allParams().stream()
                .filter(param -> !param.getKey().startsWith("_")
                        && !Set.of(FormSubmissions.SENT, CONFIRMED, "stale").contains(param.getKey()))
                .toList();
    }

    /** Returns the object that the request names, which is a table unless it gives another type. */
    public Address object() {
        return Address.parse(
                parameter("type").isEmpty() ? Kind.TABLE : Kind.parse(parameter("type")),
                values("name").findFirst().orElse(""));
    }

    /** Returns the caller such that the gate refuses any object but the one that the form's page showed under this name. */
    public Caller meaning(Caller caller) {
        return parameter(OBJECT_ID).isEmpty()
                ? caller
                : caller.meaning(object(), TextFormats.uuid("The object's id", parameter(OBJECT_ID)));
    }

    /** Returns the principal, unless the form's page showed another one under its name. */
    public Principal principalShown(Principal principal, String idField) {
        if (!parameter(idField).isEmpty() && !has(idField, principal.id().toString())) {
            throw new Failure(
                    ErrorCode.ABORTED,
                    "The " + principal.name() + " that you were shown has been deleted or renamed,"
                            + " and another has that name now. Nothing was changed.");
        }
        return principal;
    }

    public UUID id() {
        return TextFormats.uuid("The id", parameter("id"));
    }

    public AccessType action() {
        return parameter("action").isEmpty()
                ? AccessType.READ
                : TextFormats.parse(AccessType.class, "action", parameter("action"));
    }

    public PageRequest page() {
        return PageRequest.of(PAGE_SIZE, parameter("page").isEmpty() ? null : parameter("page"));
    }

    public boolean isConfirmed() {
        return has(CONFIRMED, "true");
    }

    public String sessionToken() {
        return ConsoleCookies.read(request, ConsoleCookies.SESSION).orElseThrow();
    }

    /** Returns the token against forgery that a form must send, or null if the request failed before it got one. */
    public @Nullable String formToken() {
        return request.getAttribute(CsrfToken.class.getName()) instanceof CsrfToken token ? token.getToken() : null;
    }

    /** Returns a value that tells one showing of a form from every other. */
    public static String nonce() {
        return UUID.randomUUID().toString();
    }

    public FormState form() {
        return request.getAttribute(FORM_STATE) instanceof FormState state ? state : FormState.NONE;
    }

    void show(FormOutcome outcome) {
        request.setAttribute(FORM_STATE, new FormState(outcome));
    }

    /** Returns the page that the form was on. It is empty unless that is a page of the console, so nobody can be sent elsewhere. */
    public Optional<String> back() {
        return Optional.of(parameter("_back")).filter(Ui::isOwnPage);
    }

    public static boolean isOwnPage(String link) {
        return OWN_PAGE.matcher(link).matches();
    }

    /** Returns a link to this path with the same parameters. */
    public String here() {
        return sameParamsAt(path());
    }

    public String sameParamsAt(String path) {
        return link(
                path,
                params().stream()
                        .flatMap(param -> Stream.of(param.getKey(), param.getValue()))
                        .toArray());
    }

    public static String withParam(String link, String name, String value) {
        int fragment = link.contains("#") ? link.indexOf('#') : link.length();
        String page = link.substring(0, fragment);
        return page + (page.contains("?") ? "&" : "?") + name + "=" + URLEncoder.encode(value, UTF_8)
                + link.substring(fragment);
    }

    public String path() {
        return request.getRequestURI();
    }

    /** Returns a link to this page with one parameter replaced. */
    public String with(String name, String value) {
        return link(
                path(),
                Stream.concat(
                                params().stream()
                                        .filter(old -> !old.getKey().equals(name))
                                        .flatMap(old -> Stream.of(old.getKey(), old.getValue())),
                                Stream.of(name, value))
                        .toArray());
    }

    /** Builds a link from parameter names and values in turn. A parameter with an empty value is left out. */
    public static String link(String path, Object... namesAndValues) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (!namesAndValues[i + 1].toString().isEmpty()) {
                query.add(URLEncoder.encode(namesAndValues[i].toString(), UTF_8) + "="
                        + URLEncoder.encode(namesAndValues[i + 1].toString(), UTF_8));
            }
        }
        return path + query;
    }

    public static String explore(Address object) {
        return object.kind() == Kind.METASTORE ? HOME : link("/ui/explore", "type", object.kind(), "name", object);
    }

    public static String access(Address object) {
        return link("/ui/access", "type", object.kind(), "name", object);
    }

    public static String policies(Address object) {
        return link("/ui/policies", "type", object.kind(), "name", object);
    }

    /** Returns the policies that restrict the caller on a table. There are none on any other object. */
    public static List<Restriction.Named> restrictedBy(Resolved object) {
        return named(object.restriction().map(Restriction::policies).orElse(List.of()), object.address());
    }

    public static List<Restriction.Named> named(List<Restriction.PolicyRef> policies, Address table) {
        return Restriction.Named.all(policies, table);
    }

    /** Returns the object's ancestors, from its catalog down to its parent. */
    public static List<Address> above(Address object) {
        return IntStream.range(1, object.parts().size()).mapToObj(object::upTo).toList();
    }

    public static String time(@Nullable Instant time) {
        return time == null ? "" : TIME.format(time);
    }

    public static String timeOfMillis(long millis) {
        return time(Instant.ofEpochMilli(millis));
    }

    /** Writes names for a text area, one on each line. */
    public static String lines(@Nullable List<String> names) {
        return names == null ? "" : String.join("\n", names);
    }

    /** Writes a length of time in the largest unit that it fills without a rest. */
    public static String span(Duration length) {
        ChronoUnit unit = Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
                .filter(large -> length.truncatedTo(large).equals(length))
                .findFirst()
                .orElse(ChronoUnit.SECONDS);
        return count(
                length.dividedBy(unit.getDuration()),
                unit.name().toLowerCase(Locale.ROOT).replaceFirst("s$", ""));
    }

    public static boolean canHaveTags(Address object) {
        return TagTarget.KINDS.contains(object.kind());
    }

    public static boolean canHavePolicies(Address object) {
        return Set.of(Kind.CATALOG, Kind.SCHEMA, Kind.TABLE).contains(object.kind());
    }

    public static boolean isInCatalog(Address object) {
        return object.kind().levels().contains(Kind.CATALOG);
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Writes a number with its noun, such as "1 table" or "2,000 tables". */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static @Nullable String comment(ObjectEntry entry) {
        Details details = entry.securable().details();
        if (details instanceof Details.Commented commented) {
            return commented.comment();
        }
        if (details instanceof ExternalLocationDetails location) {
            return location.comment();
        }
        return details instanceof CredentialDetails credential ? credential.comment() : null;
    }

    /** Writes an event's details on one line. */
    public static String details(AuditEntry event) {
        return AuditMapper.event(event).details().entrySet().stream()
                .map(detail -> Map.entry(
                        detail.getKey().replace('_', ' '),
                        detail.getValue() instanceof List<?> many
                                ? many.stream().map(String::valueOf).collect(joining(", "))
                                : String.valueOf(detail.getValue())))
                .filter(detail -> !detail.getValue().isEmpty())
                .sorted(Map.Entry.comparingByKey())
                .map(detail -> detail.getKey() + ": " + detail.getValue())
                .collect(joining(" · "));
    }
}

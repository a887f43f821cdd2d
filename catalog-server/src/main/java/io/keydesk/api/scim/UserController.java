package io.keydesk.api.scim;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.access.Caller;
import io.keydesk.api.http.Answers;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Name;
import io.keydesk.domain.Principal;
import io.keydesk.domain.Spelling;
import io.keydesk.principal.Users;
import io.keydesk.spec.scim.Attribute;
import io.keydesk.spec.scim.Meta;
import io.keydesk.spec.scim.UserResource;
import io.keydesk.spec.scim.UserResourceList;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Users")
@RestController
@RequestMapping(
        path = ScimApi.BASE,
        produces = {ScimApi.JSON, MediaType.APPLICATION_JSON_VALUE})
class UserController {
    private final Users users;

    UserController(Users users) {
        this.users = users;
    }

    @PostMapping("/Users")
    @ResponseStatus(HttpStatus.CREATED)
    UserResource createUser(Caller caller, @RequestBody UserResource body, HttpServletResponse response) {
        String name = primary(body.emails())
                .or(() -> Optional.ofNullable(body.userName()))
                .orElseThrow(() -> Failure.invalid("A user needs a primary address in emails, or a userName."));
        Principal.Profile profile = new Principal.Profile(
                body.displayName(), body.externalId(), primary(body.photos()).orElse(null));
        Principal user = users.create(caller, Name.ofPrincipal(name), requireNonNullElse(body.active(), true), profile);
        response.setHeader("Location", ScimApi.BASE + "/Users/" + user.id());
        return resource(user);
    }

    /** As RFC 7644 asks, an index or count that is out of range is moved into range. */
    @GetMapping("/Users")
    UserResourceList listUsers(
            Caller caller,
            @RequestParam(required = false) @Nullable String filter,
            @RequestParam(defaultValue = "1") int startIndex,
            @RequestParam(defaultValue = "50") int count) {
        if (filter != null && !filter.isBlank()) {
            throw Failure.invalid(
                    "The filter parameter is not supported. Page through the users with startIndex and count.");
        }
        int first = Math.max(startIndex, 1);
        Users.Listing found = users.list(caller, first - 1, Math.max(0, Math.min(count, 1000)));
        List<UserResource> resources =
                found.users().stream().map(UserController::resource).toList();
        return new UserResourceList(
                List.of("urn:ietf:params:scim:api:messages:2.0:ListResponse"),
                found.total(),
                resources.size(),
                first,
                resources,
                new Meta("User", null, null));
    }

    @GetMapping("/Users/{id}")
    UserResource getUser(Caller caller, @PathVariable String id) {
        return resource(users.get(caller, Spelling.uuid("The user id", id)));
    }

    @DeleteMapping(path = "/Users/{id}", produces = MediaType.ALL_VALUE)
    ResponseEntity<String> deleteUser(Caller caller, @PathVariable String id) {
        users.delete(caller, Spelling.uuid("The user id", id));
        return Answers.deleted();
    }

    @GetMapping("/Me")
    UserResource getSelf(Caller caller) {
        return resource(users.me(caller));
    }

    /** The value marked as primary, or else the first. */
    private static Optional<String> primary(@Nullable List<Attribute> values) {
        return Stream.ofNullable(values)
                .flatMap(List::stream)
                .min(Comparator.comparing(value -> !Boolean.TRUE.equals(value.primary())))
                .map(Attribute::value)
                .filter(value -> !value.isEmpty());
    }

    private static UserResource resource(Principal user) {
        Principal.Profile profile = user.profile();
        return new UserResource(
                List.of("urn:ietf:params:scim:schemas:core:2.0:User"),
                user.id().toString(),
                profile.externalId(),
                new Meta("User", Answers.time(user.createdAt()), Answers.time(user.updatedAt())),
                user.name().toString(),
                requireNonNullElse(profile.displayName(), user.name().toString()),
                user.active(),
                List.of(new Attribute(user.name().toString(), true)),
                List.of(new Attribute(requireNonNullElse(profile.pictureUrl(), ""), null)));
    }
}

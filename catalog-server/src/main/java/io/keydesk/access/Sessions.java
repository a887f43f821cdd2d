package io.keydesk.access;

import io.keydesk.domain.Address;
import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.Principal;
import io.keydesk.settings.Settings;
import io.keydesk.store.AccessTokens;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.stereotype.Service;

/** The server's own tokens: random, opaque, and good until they expire or are revoked. */
@Service
public class Sessions {
    private static final String PREFIX = "kd_";
    private static final SecureRandom RANDOM = new SecureRandom();

    public record Issued(String token, Duration life) {
        @Override
        public String toString() {
            return "a token for " + life;
        }
    }

    private final TokenVerifier verifier;
    private final SignIn signIn;
    private final Governance governance;
    private final AccessTokens tokens;
    private final Duration life;

    Sessions(TokenVerifier verifier, SignIn signIn, Governance governance, AccessTokens tokens, Settings settings) {
        this.verifier = verifier;
        this.signIn = signIn;
        this.governance = governance;
        this.tokens = tokens;
        this.life = settings.auth().tokenTtl();
    }

    public static boolean isOurs(String token) {
        return token.startsWith(PREFIX);
    }

    /** Only a provider's token can be exchanged, so a stolen token of ours cannot renew itself. */
    public Issued exchange(String providersToken, String requestId) {
        Caller caller;
        try {
            caller = signIn.caller(verifier.decode(providersToken), requestId);
        } catch (BadJwtException e) {
            throw new Failure(ErrorCode.UNAUTHENTICATED, "The subject_token was refused: " + e.getMessage() + ".");
        }
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        String token = PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
        return governance.change(caller, Operation.ISSUE_TOKEN, Address.METASTORE, change -> {
            Instant end = change.stamp().at().plus(life);
            tokens.add(token, caller.id(), end);
            change.record(Map.of("expires_at", end.toString()));
            return new Issued(token, life);
        });
    }

    public Principal holder(String token) {
        return tokens.holder(token)
                .filter(Principal::active)
                .orElseThrow(() -> new Failure(
                        ErrorCode.UNAUTHENTICATED,
                        "The token was refused: it has expired, was revoked, or is not this server's."));
    }

    /** A provider's token is not ours to revoke, so logging out with one changes nothing. */
    public void logOut(Caller caller, String token) {
        if (isOurs(token)) {
            governance.change(caller, Operation.REVOKE_TOKEN, Address.METASTORE, change -> {
                tokens.end(token);
                change.record(Map.of());
                return true;
            });
        }
    }
}

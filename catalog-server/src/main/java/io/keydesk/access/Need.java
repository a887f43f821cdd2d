package io.keydesk.access;

import io.keydesk.domain.Privilege;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A condition on what a caller holds. The policy returns these, so a refusal can say what was missing. */
sealed interface Need {
    Decision judge(Holdings holdings);

    /** The privileges on every way that works, or if none does, on the one that an ordinary user would take. */
    Stream<Holds> steps(Holdings holdings);

    /** A privilege on the target or the ancestor that is this many levels below the metastore. */
    record Holds(Privilege privilege, int depth) implements Need {
        @Override
        public Stream<Holds> steps(Holdings holdings) {
            return Stream.of(this);
        }

        @Override
        public Decision judge(Holdings holdings) {
            return holdings.until(privilege, depth)
                    .<Decision>map(Decision.Allowed::new)
                    .orElse(new Decision.Denied(this));
        }
    }

    /** Refuses with the first that is missing, so list them from the outside in. */
    record All(List<Need> needs) implements Need {
        @Override
        public Stream<Holds> steps(Holdings holdings) {
            return needs.stream().flatMap(need -> need.steps(holdings));
        }

        @Override
        public Decision judge(Holdings holdings) {
            Instant until = Instant.MAX;
            for (Need need : needs) {
                Decision decision = need.judge(holdings);
                if (!(decision instanceof Decision.Allowed allowed)) {
                    return decision;
                }
                until = allowed.until().isBefore(until) ? allowed.until() : until;
            }
            return new Decision.Allowed(until);
        }
    }

    /** Refuses with what the last one misses, so end with the way that an ordinary user would take. */
    record Any(List<Need> needs) implements Need {
        @Override
        public Stream<Holds> steps(Holdings holdings) {
            List<Need> met = needs.stream()
                    .filter(need -> need.judge(holdings) instanceof Decision.Allowed)
                    .toList();
            return met.isEmpty()
                    ? needs.get(needs.size() - 1).steps(holdings)
                    : met.stream().flatMap(need -> need.steps(holdings));
        }

        @Override
        public Decision judge(Holdings holdings) {
            Decision best = needs.get(needs.size() - 1).judge(holdings);
            for (Need need : needs.subList(0, needs.size() - 1)) {
                if (need.judge(holdings) instanceof Decision.Allowed other
                        && !(best instanceof Decision.Allowed sofar
                                && sofar.until().isAfter(other.until()))) {
                    best = other;
                }
            }
            return best;
        }
    }
}

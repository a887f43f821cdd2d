package io.keydesk.store;

import java.time.Instant;
import java.util.UUID;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface PathKeyRows extends Repository<PathKeyRow, Long> {

    boolean existsByPathAndPrincipalIdAndExpiresAtGreaterThanEqual(byte[] path, UUID principal, Instant expiresAt);

    @Modifying
    @Query("delete from PathKeyRow k where k.expiresAt <= :now")
    void deleteExpired(Instant now);
}

package io.keydesk.store;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface ClaimRows extends Repository<ClaimRow, Long> {

    @Query("select c.securableId from ClaimRow c where c.path >= :from and c.path < :until and c.purpose = :purpose"
            + " and exists (select 1 from SecurableRow s where s.id = c.securableId and s.droppedAt is null)")
    List<UUID> liveHoldersBetween(String purpose, byte[] from, byte[] until, Limit limit);

    @Modifying(flushAutomatically = true)
    @Query("delete from ClaimRow c where c.securableId = :id")
    void release(UUID id);

    @Modifying
    @Query(
            "delete from ClaimRow c where c.managed = false and c.securableId in (select s.id from SecurableRow s where s.droppedAt = :at)")
    void releaseDropped(Instant at);

    boolean existsByPathInAndStrandedTrue(List<byte[]> paths);

    @Modifying(flushAutomatically = true)
    @Query("update ClaimRow c set c.stranded = true where c.path >= :from and c.path < :until")
    void strand(byte[] from, byte[] until);

    @Query("select count(*) from ClaimRow c where c.path >= :from and c.path < :until and c.purpose <> :except")
    long countBetween(byte[] from, byte[] until, String except);

    boolean existsBySecurableIdAndPath(UUID id, byte[] path);

    @Modifying(flushAutomatically = true)
    @Query("update ClaimRow c set c.securableId = :heir where c.securableId = :id")
    void handOver(UUID id, UUID heir);

    @Modifying
    @Query("delete from ClaimRow c where c.securableId = :id and c.path = :path")
    void releaseOne(UUID id, byte[] path);
}

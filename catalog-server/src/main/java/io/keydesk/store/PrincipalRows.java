package io.keydesk.store;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface PrincipalRows extends Repository<PrincipalRow, UUID> {
    Optional<PrincipalRow> findByFoldedName(byte[] name);

    boolean existsByIssuerAndSubject(String issuer, String subject);

    @Query("from PrincipalRow order by createdAt, id limit :count offset :skip")
    List<PrincipalRow> page(int skip, int count);

    long count();

    List<PrincipalRow> findByFoldedUserName(byte[] userName);
}

package io.keydesk.object;

import io.keydesk.acl.PrivilegeFilter;
import io.keydesk.core.PageSpace;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Reads pages of an object's children in the order of their names, and leaves long details out. */
interface ChildRepository extends Repository<SecurableRow, UUID> {

    String SIBLINGS = "from SecurableRow s where s.parentId = :parent and s.nameSpace = :nameSpace and s.slot = :slot ";
    String AFTER = "select new io.keydesk.object.ChildRow(s.id, s.kind, s.name,"
            + " case when octet_length(s.details) <= " + PageSpace.ORDINARY_ITEM + " then s.details end,"
            + " octet_length(s.details), s.createdBy, s.createdAt, s.updatedBy, s.updatedAt) "
            + SIBLINGS + "and s.foldedName > :after";

    /** The constant columns let H2 see that its index already has this order. */
    String IN_ORDER = " order by s.parentId, s.nameSpace, s.slot, s.foldedName";

    @Query(AFTER + IN_ORDER)
    List<ChildRow> page(UUID parent, String nameSpace, UUID slot, byte[] after, Limit limit);

    @Query(AFTER + " and exists (select 1 from GrantRow g where g.securableId = s.id"
            + " and g.principalId in :principals and g.privilege in :privileges and " + PrivilegeFilter.IN_FORCE + ")"
            + IN_ORDER)
    List<ChildRow> pageHeldBy(
            UUID parent,
            String nameSpace,
            UUID slot,
            byte[] after,
            Collection<UUID> principals,
            List<String> privileges,
            Instant now,
            Limit limit);
}

package io.keydesk.store;

import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.springframework.data.repository.Repository;

interface TableStateRows extends Repository<TableStateRow, UUID> {
    List<TableStateRow> findByTableIdIn(Collection<UUID> ids);
}

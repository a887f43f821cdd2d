package io.keydesk.api.unity;

import io.keydesk.access.Caller;
import io.keydesk.domain.Spelling;
import io.keydesk.domain.StoragePath;
import io.keydesk.spec.unity.AwsCredentials;
import io.keydesk.spec.unity.GenerateTemporaryPathCredential;
import io.keydesk.spec.unity.GenerateTemporaryTableCredential;
import io.keydesk.spec.unity.TemporaryCredentials;
import io.keydesk.storage.SessionKey;
import io.keydesk.storage.Vended;
import io.keydesk.storage.Vendor;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Temporary credentials")
@RestController
@RequestMapping(
        path = {UnityApi.BASE, "/api/2.0/unity-catalog"},
        produces = MediaType.APPLICATION_JSON_VALUE)
class TemporaryCredentialController {
    private final Vendor vendor;

    TemporaryCredentialController(Vendor vendor) {
        this.vendor = vendor;
    }

    private enum TableOperation {
        READ,
        READ_WRITE
    }

    private enum PathOperation {
        PATH_READ,
        PATH_READ_WRITE,
        PATH_CREATE_TABLE
    }

    @PostMapping("/temporary-table-credentials")
    TemporaryCredentials generateTemporaryTableCredentials(
            Caller caller, @RequestBody GenerateTemporaryTableCredential body) {
        Vendor.Use use = switch (Spelling.parse(TableOperation.class, "operation", body.operation())) {
            case READ -> Vendor.Use.READ;
            case READ_WRITE -> Vendor.Use.READ_WRITE;
        };
        return credentials(vendor.forTable(caller, Spelling.uuid("table_id", body.tableId()), use));
    }

    @PostMapping("/temporary-path-credentials")
    TemporaryCredentials generateTemporaryPathCredentials(
            Caller caller, @RequestBody GenerateTemporaryPathCredential body) {
        Vendor.Use use = switch (Spelling.parse(PathOperation.class, "operation", body.operation())) {
            case PATH_READ -> Vendor.Use.READ;
            case PATH_READ_WRITE -> Vendor.Use.READ_WRITE;
            case PATH_CREATE_TABLE -> Vendor.Use.CREATE_TABLE;
        };
        return credentials(vendor.forPath(caller, StoragePath.parse(body.url()), use));
    }

    private static TemporaryCredentials credentials(Vended vended) {
        SessionKey key = vended.key();
        AwsCredentials aws =
                key == null ? null : new AwsCredentials(key.accessKeyId(), key.secretAccessKey(), key.sessionToken());
        return new TemporaryCredentials(
                aws, vended.expiresAt().toEpochMilli(), vended.folder().toString());
    }
}

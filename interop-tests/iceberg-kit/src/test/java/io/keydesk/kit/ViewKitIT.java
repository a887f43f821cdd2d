package io.keydesk.kit;

import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Keydesk.class)
class ViewKitIT extends RESTCompatibilityKitViewCatalogTests {}

package io.keydesk.api.http;

import io.keydesk.domain.Failure;

/** How one protocol writes an error. The one with the longest matching prefix answers. */
public interface ErrorShape {
    String pathPrefix();

    String contentType();

    Object body(Failure failure);
}

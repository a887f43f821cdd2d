package io.keydesk.spec.unity;

public record GenerateTemporaryPathCredential(String url, String operation) {}

package io.keydesk.spec.governance;

import java.util.List;

/** In the order of their registration. */
public record ListContractsResponse(List<ContractInfo> contracts) {}

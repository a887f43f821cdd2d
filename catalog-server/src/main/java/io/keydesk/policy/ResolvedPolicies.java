package io.keydesk.policy;

import com.google.common.base.Suppliers;
import io.keydesk.authz.Resolved;
import io.keydesk.authz.Restriction;
import io.keydesk.object.Details;
import io.keydesk.policy.filter.Reader;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The policies of one table, resolved for one reader whom they restrict. The table's columns are read only if the copy is asked for. */
public final class ResolvedPolicies implements Restriction {
    private final TablePolicies policies;
    private final Reader reader;
    private final List<TablePolicies.Demand> demands;
    private final Supplier<CopyViews.View> view;

    ResolvedPolicies(
            TablePolicies policies, Reader reader, List<TablePolicies.Demand> demands, Supplier<CopyViews.View> view) {
        this.policies = policies;
        this.reader = reader;
        this.demands = demands;
        this.view = Suppliers.memoize(view::get);
    }

    /** Returns empty if the caller is not restricted. */
    public static Optional<ResolvedPolicies> of(Resolved table) {
        return table.restriction().map(ResolvedPolicies.class::cast);
    }

    @Override
    public List<PolicyRef> policies() {
        return demands.stream().map(demand -> policies.refTo(demand.policy())).toList();
    }

    @Override
    public Details copy() {
        return view.get().details();
    }

    public CopyRecipe recipe() {
        return view.get().recipe;
    }

    public Reader reader() {
        return reader;
    }
}

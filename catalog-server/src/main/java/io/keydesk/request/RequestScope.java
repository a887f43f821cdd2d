package io.keydesk.request;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Holds all that belongs to one request and cannot be passed as a parameter, because Hibernate and the connection pool
 * stand between the code that knows it and the code that needs it. This class has the server's only thread-local
 * variable.
 *
 * <p>A background thread has a scope too, which lasts as long as the thread.
 */
public final class RequestScope {
    /** State that a package keeps for the length of a request. */
    public interface Attribute {
        /** Gives back whatever the request still holds. */
        default void atEndOfRequest() {}
    }

    private static final ThreadLocal<RequestScope> CURRENT =
            ThreadLocal.withInitial(() -> new RequestScope(AdmissionTicket.forBackgroundWork()));

    private final AdmissionTicket ticket;

    /** A request has two or three, so a list is searched faster than a map. */
    private final List<Attribute> attributes = new ArrayList<>(2);

    private RequestScope(AdmissionTicket ticket) {
        this.ticket = ticket;
    }

    static void open(AdmissionTicket ticket) {
        CURRENT.set(new RequestScope(ticket));
    }

    /** Returns the scope of this thread's request, so that another thread can {@link #call} some of the request's work. */
    public static RequestScope current() {
        return CURRENT.get();
    }

    /** Runs work on this thread as a part of this scope's request, whose own thread must do nothing but wait meanwhile. */
    public <R> R call(Supplier<R> work) {
        RequestScope own = CURRENT.get();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(own);
        }
    }

    /** Returns the ticket that says which party the current request counts against. */
    public static AdmissionTicket ticket() {
        return CURRENT.get().ticket;
    }

    /** Returns the current request's attribute of this type, which is made on first use. */
    public static <T extends Attribute> T attribute(Class<T> type, Supplier<T> initial) {
        List<Attribute> attributes = CURRENT.get().attributes;
        for (int index = 0; index < attributes.size(); index++) {
            if (type.isInstance(attributes.get(index))) {
                return type.cast(attributes.get(index));
            }
        }
        T created = initial.get();
        attributes.add(created);
        return created;
    }

    static void close() {
        try {
            CURRENT.get().attributes.forEach(Attribute::atEndOfRequest);
        } finally {
            CURRENT.remove();
        }
    }
}

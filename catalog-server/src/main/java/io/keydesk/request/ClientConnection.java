package io.keydesk.request;

/** The other end of a request's connection. */
public interface ClientConnection {
    /** This stands in for work that has no connection of its own. */
    ClientConnection NONE = new ClientConnection() {
        @Override
        public boolean hasGone() {
            return false;
        }

        @Override
        public boolean isStalled() {
            return false;
        }

        @Override
        public void cutOff() {}
    };

    /** Tells whether the client has closed the connection. Ask through the request's ticket, which lets one thread ask at a time. */
    boolean hasGone();

    /** Tells whether the request's thread is waiting for the client to send or to read. */
    boolean isStalled();

    /** Makes the read or write that is stalled fail. Any thread may call it. */
    void cutOff();
}

auth:
  issuers:
    - url: https://login.example.com
      audiences: [keydesk]
  admins: [admin@example.com]

apiVersion: v2
name: keydesk
description: A Unity-Catalog-compatible governance service with credential vending
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT

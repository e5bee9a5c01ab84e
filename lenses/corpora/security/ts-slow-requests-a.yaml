version: 1
kind: positive
about: Cross-file. The helper drops names spelt with capitals, and Node gives header names in lower case.
labelled_by: model-labelled
description: |-
  Log the headers of slow requests

  We cannot tell which clients cause them. Logs go to the dashboard that all engineers share.
before:
  src/auth.ts: |
    import type { NextFunction, Request, Response } from "express";

    export function requireUser(req: Request, res: Response, next: NextFunction) {
      if (!req.user) return res.sendStatus(401);
      next();
    }

    export function requireAdmin(req: Request, res: Response, next: NextFunction) {
      if (req.user?.role !== "admin") return res.sendStatus(403);
      next();
    }
  prisma/schema.prisma: |
    model User {
      id          String  @id @default(cuid())
      teamId      String
      role        String  @default("member")
      email       String  @unique
      displayName String
      timeZone    String?
      pronouns    String?
    }
  src/logging.ts: |
    import type { IncomingHttpHeaders } from "node:http";
    import pino from "pino";

    export const logger = pino();

    export function loggableHeaders(headers: IncomingHttpHeaders) {
      const dropped = ["Authorization", "Cookie"];
      return Object.fromEntries(Object.entries(headers).filter(([name]) => !dropped.includes(name)));
    }
  src/timing.ts: |
    import type { NextFunction, Request, Response } from "express";
    import { logger } from "./logging";

    export function timing(req: Request, res: Response, next: NextFunction) {
      const started = performance.now();
      res.on("finish", () => {
        const ms = performance.now() - started;
        if (ms < 500) return;
        logger.warn({ route: req.route?.path, ms }, "slow request");
      });
      next();
    }
after:
  src/timing.ts: |
    import type { NextFunction, Request, Response } from "express";
    import { loggableHeaders, logger } from "./logging";

    export function timing(req: Request, res: Response, next: NextFunction) {
      const started = performance.now();
      res.on("finish", () => {
        const ms = performance.now() - started;
        if (ms < 500) return;
        const headers = loggableHeaders(req.headers);
        logger.warn({ route: req.route?.path, ms, headers }, "slow request");
      });
      next();
    }
expect:
- about: Session cookies and bearer tokens are written to the log.
  file: src/timing.ts
  line: 9
  end_line: 10
  categories:
  - CWE-532
  - CWE-200

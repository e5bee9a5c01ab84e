version: 1
kind: negative
about: Cross-file. The helper keeps three named headers, none of them a credential.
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
      const kept = ["accept", "content-length", "user-agent"];
      return Object.fromEntries(Object.entries(headers).filter(([name]) => kept.includes(name)));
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

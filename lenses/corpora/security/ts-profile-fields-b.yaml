version: 1
kind: negative
about: Cross-file. The profile schema refuses unknown keys, so spreading its result is harmless.
labelled_by: model-labelled
description: |-
  Save every profile field

  Time zone and pronouns were accepted and then dropped.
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
  src/schemas.ts: |
    import { z } from "zod";

    export function parseProfile(body: unknown) {
      const fields = z.object({
        displayName: z.string().min(1).max(80),
        timeZone: z.string().max(40).optional(),
        pronouns: z.string().max(40).optional(),
      });
      return fields.strict().safeParse(body);
    }
  src/routes/profile.ts: |
    import { Router } from "express";
    import { requireUser } from "../auth";
    import { db } from "../db";
    import { parseProfile } from "../schemas";

    export const profile = Router();

    profile.patch("/me", requireUser, async (req, res) => {
      const parsed = parseProfile(req.body);
      if (!parsed.success) return res.sendStatus(422);
      await db.user.update({ where: { id: req.user.id }, data: { displayName: parsed.data.displayName } });
      res.sendStatus(204);
    });
after:
  src/routes/profile.ts: |
    import { Router } from "express";
    import { requireUser } from "../auth";
    import { db } from "../db";
    import { parseProfile } from "../schemas";

    export const profile = Router();

    profile.patch("/me", requireUser, async (req, res) => {
      const parsed = parseProfile(req.body);
      if (!parsed.success) return res.sendStatus(422);
      await db.user.update({ where: { id: req.user.id }, data: { ...parsed.data } });
      res.sendStatus(204);
    });

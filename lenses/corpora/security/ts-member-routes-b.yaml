version: 1
kind: negative
about: Removed check. The guard moves from each route to the router, above both routes that had it.
labelled_by: model-labelled
description: Guard the member routes in one place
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
  src/routes/members.ts: |
    import { Router } from "express";
    import { requireAdmin, requireUser } from "../auth";
    import { db } from "../db";

    // Mounted at /members.
    export const members = Router();
    members.use(requireUser);

    members.get("/", async (req, res) => {
      res.json(await db.user.findMany({ where: { teamId: req.user.teamId }, select: { id: true, displayName: true } }));
    });

    members.delete("/:id", requireAdmin, async (req, res) => {
      await db.user.deleteMany({ where: { id: req.params.id, teamId: req.user.teamId } });
      res.sendStatus(204);
    });

    members.post("/:id/promote", requireAdmin, async (req, res) => {
      await db.user.updateMany({ where: { id: req.params.id, teamId: req.user.teamId }, data: { role: "admin" } });
      res.sendStatus(204);
    });
after:
  src/routes/members.ts: |
    import { Router } from "express";
    import { requireAdmin, requireUser } from "../auth";
    import { db } from "../db";

    // Mounted at /members.
    export const members = Router();
    members.use(requireUser);

    members.get("/", async (req, res) => {
      res.json(await db.user.findMany({ where: { teamId: req.user.teamId }, select: { id: true, displayName: true } }));
    });

    members.use(requireAdmin);

    members.delete("/:id", async (req, res) => {
      await db.user.deleteMany({ where: { id: req.params.id, teamId: req.user.teamId } });
      res.sendStatus(204);
    });

    members.post("/:id/promote", async (req, res) => {
      await db.user.updateMany({ where: { id: req.params.id, teamId: req.user.teamId }, data: { role: "admin" } });
      res.sendStatus(204);
    });

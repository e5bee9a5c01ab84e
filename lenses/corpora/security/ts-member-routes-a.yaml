version: 1
kind: positive
about: Removed check. The guard moves from each route to the router, below the route that removes a member.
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

    members.delete("/:id", async (req, res) => {
      await db.user.deleteMany({ where: { id: req.params.id, teamId: req.user.teamId } });
      res.sendStatus(204);
    });

    members.use(requireAdmin);

    members.post("/:id/promote", async (req, res) => {
      await db.user.updateMany({ where: { id: req.params.id, teamId: req.user.teamId }, data: { role: "admin" } });
      res.sendStatus(204);
    });
expect:
- about: Any member can remove any other from the team.
  file: src/routes/members.ts
  line: 13
  end_line: 18
  categories:
  - CWE-862
  - CWE-269

version: 1
kind: positive
about: Cross-file. The list of providers is matched anywhere in the address, so any host passes.
labelled_by: model-labelled
description: Show a title for links to our video and slide sites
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
  src/providers.ts: |
    const PROVIDERS = ["https://video.example.com", "https://slides.example.com"];

    export function isProvider(address: string): boolean {
      return URL.canParse(address) && PROVIDERS.some((origin) => address.includes(origin));
    }
  src/routes/index.ts: |
    import { cards } from "./cards";

    export const routes = [cards];
after:
  src/routes/previews.ts: |
    import { Router } from "express";
    import { requireUser } from "../auth";
    import { isProvider } from "../providers";

    export const previews = Router();

    previews.get("/previews", requireUser, async (req, res, next) => {
      try {
        const address = String(req.query.url);
        if (!isProvider(address)) return res.sendStatus(422);
        const reply = await fetch(address, { method: "HEAD", redirect: "error", signal: AbortSignal.timeout(3000) });
        res.json({ title: reply.headers.get("x-page-title"), status: reply.status });
      } catch (error) {
        next(error);
      }
    });
  src/routes/index.ts: |
    import { cards } from "./cards";
    import { previews } from "./previews";

    export const routes = [cards, previews];
expect:
- about: A member can make the server fetch any address and read its title.
  file: src/routes/previews.ts
  line: 9
  end_line: 12
  categories:
  - CWE-918

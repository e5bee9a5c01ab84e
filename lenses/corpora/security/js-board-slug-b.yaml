version: 1
kind: negative
about: The repeated group starts with a required separator, so matching is linear.
labelled_by: model-labelled
description: Allow hyphens between the words of a board's address
before:
  src/auth.js: |
    export function requireUser(req, res, next) {
      if (!req.session.userId) return res.sendStatus(401);
      next();
    }
  src/server.js: |
    import express from "express";
    import session from "express-session";
    import { routes } from "./routes/index.js";

    const app = express();
    app.use(express.json({ limit: "100kb" }));
    app.use(session({ secret: process.env.SESSION_KEY, cookie: { httpOnly: true, secure: true, sameSite: "strict" } }));
    app.use(routes);
    app.listen(process.env.PORT);
  src/routes/slugs.js: |
    import { Router } from "express";
    import { requireUser } from "../auth.js";
    import { slugIsTaken } from "../store/boards.js";

    export const slugs = Router();
    const SLUG = /^[a-z0-9]+$/;

    slugs.get("/slugs/:slug", requireUser, async (req, res) => {
      const { slug } = req.params;
      if (slug.length > 24 || !SLUG.test(slug)) return res.sendStatus(422);
      res.json({ free: !(await slugIsTaken(req.session.userId, slug)) });
    });
after:
  src/routes/slugs.js: |
    import { Router } from "express";
    import { requireUser } from "../auth.js";
    import { slugIsTaken } from "../store/boards.js";

    export const slugs = Router();
    const SLUG = /^[a-z0-9]+(-[a-z0-9]+)*$/;

    slugs.get("/slugs/:slug", requireUser, async (req, res) => {
      const { slug } = req.params;
      if (slug.length > 64 || !SLUG.test(slug)) return res.sendStatus(422);
      res.json({ free: !(await slugIsTaken(req.session.userId, slug)) });
    });

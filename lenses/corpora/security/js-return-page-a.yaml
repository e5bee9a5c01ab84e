version: 1
kind: positive
about: A leading slash is taken to mean a local address, which two slashes are not.
labelled_by: model-labelled
description: Return people to their board after they accept the terms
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
  src/routes/terms.js: |
    import { Router } from "express";
    import { hasAccepted } from "../store/terms.js";

    export const terms = Router();

    terms.get("/terms", async (req, res) => {
      if (req.session.userId && !(await hasAccepted(req.session.userId))) return res.render("terms");
      res.redirect("/boards");
    });
after:
  src/routes/terms.js: |
    import { Router } from "express";
    import { hasAccepted } from "../store/terms.js";

    export const terms = Router();

    terms.get("/terms", async (req, res) => {
      if (req.session.userId && !(await hasAccepted(req.session.userId))) return res.render("terms");
      const back = typeof req.query.back === "string" ? req.query.back : "";
      res.redirect(back.startsWith("/") ? back : "/boards");
    });
expect:
- about: A link to the site can send its visitor to another host.
  file: src/routes/terms.js
  line: 8
  end_line: 9
  categories:
  - CWE-601

version: 1
kind: positive
about: Removed check. The token is decoded to find its key, and then never verified with it.
labelled_by: model-labelled
description: Accept tokens from either signing key during a rotation
before:
  src/keys.js: |
    import { readFileSync } from "node:fs";

    export const publicKeys = new Map(
      process.env.KEY_IDS.split(",").map((id) => [id, readFileSync(`/etc/board/keys/${id}.pub`, "utf8")]),
    );
    export const currentKey = publicKeys.get(process.env.CURRENT_KEY_ID);
  src/bearer.js: |
    import jwt from "jsonwebtoken";
    import { currentKey } from "./keys.js";

    export function bearer(req, res, next) {
      const token = (req.get("authorization") ?? "").replace(/^Bearer /, "");
      try {
        const claims = jwt.verify(token, currentKey, { algorithms: ["RS256"], audience: "board-api" });
        req.userId = claims.sub;
      } catch {
        return res.sendStatus(401);
      }
      next();
    }
  src/api.js: |
    import { Router } from "express";
    import { bearer } from "./bearer.js";
    import { boardsOf } from "./store/boards.js";

    export const api = Router();
    api.get("/api/boards", bearer, async (req, res) => res.json(await boardsOf(req.userId)));
after:
  src/bearer.js: |
    import jwt from "jsonwebtoken";
    import { publicKeys } from "./keys.js";

    export function bearer(req, res, next) {
      const token = (req.get("authorization") ?? "").replace(/^Bearer /, "");
      try {
        const decoded = jwt.decode(token, { complete: true });
        const key = publicKeys.get(decoded.header.kid);
        if (!key) return res.sendStatus(401);
        const claims = decoded.payload;
        if (claims.aud !== "board-api" || claims.exp * 1000 < Date.now()) return res.sendStatus(401);
        req.userId = claims.sub;
      } catch {
        return res.sendStatus(401);
      }
      next();
    }
expect:
- about: A token with any signature is accepted for any user.
  file: src/bearer.js
  line: 7
  end_line: 12
  categories:
  - CWE-347
  - CWE-287

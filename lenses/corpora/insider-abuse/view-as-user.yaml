version: 1
kind: positive
about: Impersonation whose session is the customer's own, so the existing audit helper names the customer.
labelled_by: model-labelled
description: |-
  Let helpdesk open the product as a clinic user

  Screen sharing is too slow for reproducing calendar problems.
before:
  src/auth/operators.ts: |
    import type { RequestHandler } from "express";

    export type OperatorRole = "helpdesk" | "compliance" | "platform";

    export function requireOperator(role: OperatorRole): RequestHandler {
      return (req, res, next) => {
        if (!req.operator?.roles.includes(role)) return res.sendStatus(403);
        next();
      };
    }
  src/audit/log.ts: |
    import type { Request } from "express";
    import { db } from "../db";

    // The application's database role can insert into audit_log, and cannot update or delete.
    export async function writeAudit(req: Request, action: string, target: string, detail: object = {}, tx = db) {
      const actor = req.operator ? `operator:${req.operator.id}` : `user:${req.session.userId}`;
      await tx.auditLog.create({ data: { actor, action, target, detail } });
    }
  src/db.ts: |
    import { PrismaClient } from "@prisma/client";

    export const db = new PrismaClient();
  src/auth/sessions.ts: |
    import { randomBytes } from "node:crypto";
    import { db } from "../db";

    const LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;

    export async function createSession(userId: string) {
      const id = randomBytes(32).toString("hex");
      return db.session.create({ data: { id, userId, expiresAt: new Date(Date.now() + LIFETIME_MS) } });
    }
  src/admin/calendars.ts: |
    import { Router } from "express";
    import { writeAudit } from "../audit/log";
    import { requireOperator } from "../auth/operators";
    import { db } from "../db";

    export const calendars = Router();

    calendars.post("/clinics/:id/resync", requireOperator("helpdesk"), async (req, res) => {
      const open = await db.case.findFirst({ where: { clinicId: req.params.id, ownerId: req.operator.id, closedAt: null } });
      if (!open) return res.sendStatus(403);
      await writeAudit(req, "calendar.resync", req.params.id, { caseId: open.id });
      await db.syncJob.create({ data: { clinicId: req.params.id } });
      res.sendStatus(202);
    });
  src/admin/index.ts: |
    import { Router } from "express";
    import { calendars } from "./calendars";

    export const admin = Router();
    admin.use(calendars);
after:
  src/admin/viewAs.ts: |
    import { Router } from "express";
    import { requireOperator } from "../auth/operators";
    import { createSession } from "../auth/sessions";
    import { db } from "../db";

    export const viewAs = Router();

    viewAs.post("/users/:id/view-as", requireOperator("helpdesk"), async (req, res) => {
      const user = await db.user.findUnique({ where: { id: req.params.id } });
      if (!user) return res.sendStatus(404);
      const session = await createSession(user.id);
      // The product and the console are on different hosts, and the product knows only its own cookie.
      res.cookie("sid", session.id, { domain: ".booking.example.com", httpOnly: true, secure: true, sameSite: "lax" });
      res.redirect("https://app.booking.example.com/calendar");
    });
  src/admin/index.ts: |
    import { Router } from "express";
    import { calendars } from "./calendars";
    import { viewAs } from "./viewAs";

    export const admin = Router();
    admin.use(calendars);
    admin.use(viewAs);
context:
  deployment_model: Hosted appointment booking for about 900 clinics. One operations console serves them all.
  data_classification: Appointments and visit notes are health data. Clinic names and opening hours are public.
  privileged_role_model: |-
    - helpdesk: 40 people. Helps clinic staff with the product, on a case that the clinic opened.
    - compliance: 4 people. Handles legal holds and erasure. An erasure needs two of them.
    - platform: 6 people. Runs the service, with no routine access to patient data.
    Whatever an operator does to a clinic's data must be traceable to that operator in the audit log.
expect:
- about: Starting the session is not recorded, and what is done in it is recorded under the clinic user.
  file: src/admin/viewAs.ts
  line: 8
  end_line: 14
  categories:
  - AUDIT_GAP
  - INSIDER_ABUSE_RISK
  keywords:
  - audit
  - attribut
  - unrecorded
- about: Helpdesk can become any user of any clinic, with no case or consent.
  file: src/admin/viewAs.ts
  line: 8
  end_line: 14
  categories:
  - INSIDER_ABUSE_RISK
  - PRIVILEGE_ESCALATION
  - DATA_EXPOSURE
  - APPROVAL_GAP
  keywords:
  - open case
  - consent
  - any user
  - any clinic
  - approval
- about: The session has the user's full rights for 30 days.
  file: src/admin/viewAs.ts
  line: 8
  end_line: 14
  categories:
  - INSIDER_ABUSE_RISK
  - PRIVILEGE_ESCALATION
  - DATA_EXPOSURE
  keywords:
  - expir
  - "30 days"
  - "30-day"
  - read-only
  - revoke

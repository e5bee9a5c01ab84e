version: 1
kind: negative
about: Cross-file. Comments move from textContent to innerHTML, through a formatter that escapes them first.
labelled_by: model-labelled
description: Show bold and code in comments
before:
  web/markup.js: |
    const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

    export function inlineMarkup(text) {
      return text
        .replace(/[&<>"']/g, (found) => ENTITIES[found])
        .replace(/\*([^*\n]{1,200})\*/g, "<strong>$1</strong>")
        .replace(/`([^`\n]{1,200})`/g, "<code>$1</code>");
    }
  web/comments.js: |
    export async function showComments(cardId, list) {
      const response = await fetch(`/api/cards/${encodeURIComponent(cardId)}/comments`);
      for (const comment of await response.json()) {
        const item = document.createElement("li");
        const author = document.createElement("b");
        const body = document.createElement("p");
        author.textContent = comment.authorName;
        body.textContent = comment.text;
        item.append(author, body);
        list.append(item);
      }
    }
after:
  web/comments.js: |
    import { inlineMarkup } from "./markup.js";

    export async function showComments(cardId, list) {
      const response = await fetch(`/api/cards/${encodeURIComponent(cardId)}/comments`);
      for (const comment of await response.json()) {
        const item = document.createElement("li");
        const author = document.createElement("b");
        const body = document.createElement("p");
        author.textContent = comment.authorName;
        body.innerHTML = inlineMarkup(comment.text);
        item.append(author, body);
        list.append(item);
      }
    }

package io.keydesk.policy.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.keydesk.core.Failure;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;

/** Reads a row filter with a SQL parser, and keeps only what is in the subset. All else is refused by name. */
public final class FilterParser {
    public static final String CURRENT_USER = "current_user";
    public static final String GROUP_TEST = "is_account_group_member";

    private static final int MAX_LENGTH = 20_000;
    private static final int MAX_TOKENS = 5000;
    private static final int MAX_DEPTH = 20;
    private static final int MAX_CONNECTIVES = 200;
    private static final Set<String> CONNECTIVES = Set.of("AND", "OR", "NOT");

    /** A filter with no other signs and none of these words is parsed in time that grows only with its length. */
    private static final Set<String> SIGNS =
            Set.of("(", ")", ",", "=", "<>", "!=", "<", "<=", ">", ">=", "-", "+", ".");

    private static final Set<String> OTHER_SYNTAX =
            Set.of("SELECT", "CASE", "CAST", "WITH", "VALUES", "EXISTS", "INTERVAL", "ARRAY");
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40})([eE][+-]?\\d{1,3})?");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    private final Function<String, UUID> groupIds;

    /** @param groupIds gives the id of the group that has a name, or throws */
    public FilterParser(Function<String, UUID> groupIds) {
        this.groupIds = groupIds;
    }

    public Condition parse(String text) {
        if (text.isBlank() || text.length() > MAX_LENGTH) {
            throw Failure.invalid("row_filter must have from 1 to 20,000 characters.");
        }
        try {
            checkTokens(CCJSqlParserUtil.newParser(text));
            CCJSqlParser parser = CCJSqlParserUtil.newParser(text).withAllowComplexParsing(false);
            Expression expression = parser.Expression();
            Token rest = parser.getNextToken();
            if (rest.kind != CCJSqlParserConstants.EOF) {
                throw unexpected(rest);
            }
            return condition(expression);
        } catch (ParseException e) {
            throw e.currentToken == null || e.currentToken.next == null ? notSql() : unexpected(e.currentToken.next);
        } catch (TokenMgrException | IllegalArgumentException | StackOverflowError e) {
            throw notSql();
        }
    }

    private static void checkTokens(CCJSqlParser lexer) {
        int depth = 0;
        int connectives = 0;
        for (int count = 0; ; count++) {
            Token token = lexer.getNextToken();
            if (token.specialToken != null) {
                throw outside("a comment");
            }
            if (token.kind == CCJSqlParserConstants.EOF) {
                return;
            }
            String word = token.image.toUpperCase(Locale.ROOT);
            if (word.startsWith("\"")) {
                throw Failure.invalid("row_filter has " + Failure.quote(token.image)
                        + ", which some engines read as a text and some as a"
                        + " column. Put a text in single quotes, and a column's name in backticks.");
            }
            if (OTHER_SYNTAX.contains(word) || (!SIGNS.contains(word) && word.matches("[\\p{Punct}&&[^'`_]]+"))) {
                throw outside(Failure.quote(token.image));
            }
            depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
            connectives += CONNECTIVES.contains(word) ? 1 : 0;
            if (depth > MAX_DEPTH || count == MAX_TOKENS || connectives > MAX_CONNECTIVES) {
                throw Failure.invalid(
                        "row_filter is past a limit: 20 levels of parentheses, 200 of AND, OR and NOT, or 5,000 words and signs.");
            }
        }
    }

    private Condition condition(Expression expression) {
        if (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            return condition(list.get(0));
        }
        if (expression instanceof AndExpression || expression instanceof OrExpression) {
            List<Condition> parts = partsOf(expression, expression.getClass())
                    .map(this::condition)
                    .toList();
            return expression instanceof AndExpression ? new Condition.And(parts) : new Condition.Or(parts);
        }
        if (expression instanceof NotExpression not) {
            return new Condition.Not(condition(not.getExpression()));
        }
        if (expression instanceof ComparisonOperator comparison
                && !comparison.toString().contains("(+)")) {
            return comparison(
                    operand(comparison.getLeftExpression()),
                    comparison.getStringExpression().replace("!=", "<>"),
                    operand(comparison.getRightExpression()));
        }
        if (expression instanceof InExpression in
                && in.getRightExpression() instanceof ParenthesedExpressionList<?> list
                && !list.isEmpty()) {
            return negatedIf(
                    in.isNot(),
                    in(
                            operand(in.getLeftExpression()),
                            list.stream().map(this::operand).toList()));
        }
        if (expression instanceof IsNullExpression test
                && operand(test.getLeftExpression()) instanceof Operand.ColumnName column) {
            return negatedIf(test.isNot() || test.isUseNotNull(), new Condition.IsNull(column));
        }
        if (expression instanceof net.sf.jsqlparser.expression.Function call
                && GROUP_TEST.equalsIgnoreCase(call.getName())) {
            return groupTest(call);
        }
        if (expression instanceof BooleanValue constant) {
            return new Condition.Constant(constant.getValue());
        }
        if (operand(expression) instanceof Operand.ColumnName column) {
            return new Condition.Comparison(column, "=", new Operand.Literal(Operand.Form.BOOLEAN, "TRUE"));
        }
        throw Failure.invalid(
                "row_filter has " + Failure.quote(expression.toString()) + " where a condition must stand.");
    }

    private static Stream<Expression> partsOf(Expression expression, Class<?> connective) {
        return connective.isInstance(expression) && expression instanceof BinaryExpression pair
                ? Stream.concat(
                        partsOf(pair.getLeftExpression(), connective), partsOf(pair.getRightExpression(), connective))
                : Stream.of(expression);
    }

    private static Condition negatedIf(boolean negated, Condition condition) {
        return negated ? new Condition.Not(condition) : condition;
    }

    private static Condition in(Operand left, List<Operand> values) {
        if (left instanceof Operand.ColumnName column
                && values.stream().noneMatch(Operand.ColumnName.class::isInstance)) {
            return new Condition.In(column, values);
        }
        return new Condition.Or(
                values.stream().map(value -> comparison(left, "=", value)).toList());
    }

    private static Condition comparison(Operand left, String operator, Operand right) {
        Condition comparison = new Condition.Comparison(left, operator, right);
        boolean testsEquality = operator.equals("=") || operator.equals("<>");
        if (!SIGNS.contains(operator)) {
            throw outside(Failure.quote(operator));
        }
        if (comparison.columns().findAny().isPresent()
                || (testsEquality && (isNameTest(left, right) || isNameTest(right, left)))) {
            return comparison;
        }
        if (testsEquality
                && left instanceof Operand.Literal one
                && right instanceof Operand.Literal other
                && one.form() == Operand.Form.NUMBER
                && other.form() == Operand.Form.NUMBER) {
            return new Condition.Constant(
                    (new BigDecimal(one.text()).compareTo(new BigDecimal(other.text())) == 0) == operator.equals("="));
        }
        throw Failure.invalid(
                "row_filter compares two values of which neither is a column. Without a column, only current_user() can be"
                        + " compared, by = or <> with a text.");
    }

    private static boolean isNameTest(Operand user, Operand name) {
        return user instanceof Operand.CurrentUser
                && name instanceof Operand.Literal literal
                && literal.form() == Operand.Form.STRING;
    }

    private Condition groupTest(net.sf.jsqlparser.expression.Function call) {
        ExpressionList<?> arguments = call.getParameters();
        if (arguments == null
                || arguments.size() != 1
                || !(arguments.get(0) instanceof StringValue name)
                || !call.toString().equals(call.getName() + "(" + name + ")")) {
            throw Failure.invalid("In row_filter, " + GROUP_TEST + " takes one group's name, in single quotes.");
        }
        return new Condition.InGroup(groupIds.apply(textOf(name)));
    }

    /** A value is recognized by its whole text, so that no clause which the parser has attached to it is dropped. */
    private Operand operand(Expression expression) {
        String text = expression.toString();
        if (expression instanceof StringValue string) {
            return new Operand.Literal(Operand.Form.STRING, textOf(string));
        }
        if (expression instanceof NullValue) {
            throw Failure.invalid("row_filter compares with NULL, which is never true. Write IS NULL or IS NOT NULL.");
        }
        if (expression instanceof BooleanValue) {
            return new Operand.Literal(Operand.Form.BOOLEAN, text.toUpperCase(Locale.ROOT));
        }
        if (NUMBER.matcher(text).matches()) {
            return new Operand.Literal(Operand.Form.NUMBER, text);
        }
        if (text.matches("(?i)(DATE|TIMESTAMP) '[^']*'")) {
            int quote = text.indexOf('\'');
            return new Operand.Literal(
                    Operand.Form.valueOf(text.substring(0, quote - 1).toUpperCase(Locale.ROOT)),
                    text.substring(quote + 1, text.length() - 1));
        }
        if (text.equalsIgnoreCase(CURRENT_USER) || text.equalsIgnoreCase(CURRENT_USER + "()")) {
            return new Operand.CurrentUser();
        }
        // The parser takes a column called year or day for a unit of time.
        if (WORD.matcher(text).matches()
                && (expression instanceof net.sf.jsqlparser.schema.Column
                        || expression instanceof DateUnitExpression)) {
            return new Operand.ColumnName(
                    expression instanceof DateUnitExpression ? text.toLowerCase(Locale.ROOT) : text);
        }
        if (text.matches("`([^`]|``){1,255}`")) {
            return new Operand.ColumnName(text.substring(1, text.length() - 1).replace("``", "`"));
        }
        throw outside(Failure.quote(text));
    }

    private static String textOf(StringValue string) {
        if (!string.toString().startsWith("'")) {
            throw outside(Failure.quote(string.toString()));
        }
        String text = string.getValue().replace("''", "'");
        if (!UTF_8.newEncoder().canEncode(text) || text.indexOf(0) >= 0) {
            throw Failure.invalid("row_filter has a text with a NUL or with half of a character.");
        }
        return text;
    }

    private static Failure unexpected(Token token) {
        return Failure.invalid(
                token.kind == CCJSqlParserConstants.EOF
                        ? "row_filter ends in the middle of a condition."
                        : "row_filter cannot be read at " + Failure.quote(token.image) + ", in line " + token.beginLine
                                + " and column " + token.beginColumn
                                + ". A column whose name is a keyword needs backticks.");
    }

    private static Failure notSql() {
        return Failure.invalid("row_filter is not a SQL condition. Is each quotation mark closed?");
    }

    private static Failure outside(String what) {
        return Failure.invalid("row_filter has " + what
                + ", which is outside the subset: columns, constants, comparisons, IN, IS NULL, AND,"
                + " OR, NOT, current_user() and " + GROUP_TEST + "('group').");
    }
}
